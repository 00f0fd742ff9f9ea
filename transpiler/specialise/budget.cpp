#include "specialise/budget.hpp"

namespace inlay {

std::optional<Budget::Reach> Budget::reachOf(std::uint32_t start) const {
  Reach reach{{start}};
  for (std::vector<std::uint32_t> pending = {start}; !pending.empty();) {
    const LiveBlock& block = graph_.blocks[pending.back()];
    pending.pop_back();
    if (!block.isPlain) reach.objects += block.count;
    if (objects_ + reach.objects > mostObjects_) return std::nullopt;
    for (const LiveLink& link : block.links) {
      // A long list stays a loop over data, whatever is in it.
      if (verdicts_[link.block] != Verdict::Admitted && !reader_.isLong(link.block) &&
          reach.blocks.insert(link.block).second)
        pending.push_back(link.block);
    }
  }
  return reach;
}

bool Budget::hasOneLargePart(std::uint32_t block) const {
  if (reader_.isLong(block)) return false;
  const auto isLarge = [&](const LiveLink& link) {
    return !reader_.isLong(link.block) && !reachOf(link.block);
  };
  return std::ranges::count_if(graph_.blocks[block].links, isLarge) == 1;
}

bool Budget::admits(std::uint32_t block) {
  if (verdicts_[block] != Verdict::Open) return verdicts_[block] == Verdict::Admitted;
  verdicts_[block] = Verdict::Refused;
  if (graph_.blocks[block].isPlain && reader_.isLong(block)) return false;
  if (const std::optional<Reach> reach = reachOf(block)) {
    objects_ += reach->objects;
    for (const std::uint32_t reached : reach->blocks) verdicts_[reached] = Verdict::Admitted;
  } else if (wrappers_ < kMostWrappers && hasOneLargePart(block)) {
    ++wrappers_;
    verdicts_[block] = Verdict::Admitted;
  }
  return verdicts_[block] == Verdict::Admitted;
}

}  // namespace inlay
