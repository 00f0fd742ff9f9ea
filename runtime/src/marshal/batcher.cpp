#include "marshal/batcher.hpp"

namespace inlay::runtime {

void Batcher::beginList(const glue::Layout& pointer, std::size_t count) {
  open_.resize(std::max<std::size_t>(pointer.cases.size(), 1));
  if (out_.batches == nullptr) out_.batches = std::make_shared<Batches>();
  out_.batches->reserve(count + open_.size() * Batches::kSize);
  const auto isOfItsClasses = [&](const Range& range) {
    return !range.isBatch && std::ranges::count(pointer.cases, range.element, &glue::Case::element) != 0;
  };
  // A graph of many lists would be searched again for each.
  isOnlyWay_ = out_.ranges.size() < count && std::ranges::none_of(out_.ranges, isOfItsClasses);
}

std::optional<Link> Batcher::reach(const Range& range, const glue::LoopUse* use, std::size_t kind) {
  if (out_.batches == nullptr || range.kind == Range::Kind::Buffer) return std::nullopt;
  bool mayAdd = !open_.empty() && !range.listed && !range.repeated && range.begin() % Coverage::kGranule == 0;
  if (mayAdd) {
    std::optional<bool>& isPossible = open_[kind].isPossible;
    if (!isPossible) isPossible = Batches::canHold(*range.element);
    mayAdd = *isPossible && !index_.find(range);
  }
  if (!mayAdd) return touches(range) ? reachKnown(range, use) : std::nullopt;
  if (out_.batches->coverage.add(range.begin(), range.end())) return reachKnown(range, use);
  if (open_[kind].count == Batches::kSize) openBatch(open_[kind], range, use);
  return add(open_[kind], range.host, range.parentOffset / out_.ranges[range.parent].element->hostSize);
}

void Batcher::openBatch(Open& open, Range object, const glue::LoopUse* use) {
  open.range = static_cast<RangeId>(out_.ranges.size());
  open.firstItem = out_.batches->open(open.range);
  open.count = 0;
  open.hostSize = object.element->hostSize;
  noteUse(open.range, object, use);
  object.kind = Range::Kind::Converted;
  object.isBatch = true;
  object.parentOffset = open.firstItem;
  out_.ranges.push_back(object);
}

std::optional<Link> Batcher::reachKnown(const Range& range, const glue::LoopUse* use) {
  const std::optional<std::size_t> item = out_.batches->find(range.begin());
  const RangeId id = item ? out_.batches->rangeOf(*item) : 0;
  Range& batch = out_.ranges[id];
  hasFailed_ |= !item || batch.element != range.element || range.count > 1 || range.repeated ||
                range.gathered || (use != nullptr && use->isDistinct);
  if (!item || hasFailed_) return std::nullopt;
  batch.written = batch.written || range.written;
  noteUse(id, range, use);
  return Link{id, static_cast<std::uint32_t>(*item - batch.parentOffset), 0};
}

void Batcher::noteUse(RangeId batch, const Range& object, const glue::LoopUse* use) {
  out_.writes |= object.written;
  if (use != nullptr && uses_.emplace(batch, use).second)
    out_.uses.push_back({batch, use, {object.parent, object.parentOffset}});
}

// An empty range may be a pointer that is only compared.
bool Batcher::touches(const Range& range) const {
  return out_.batches->coverage.touches(range.begin(), std::max(range.end(), range.begin() + 1));
}

bool Batcher::overlapsRanges() const {
  return out_.batches != nullptr && std::ranges::any_of(out_.ranges, [&](const Range& range) {
           return !range.isBatch && range.live && range.kind != Range::Kind::Buffer && touches(range);
         });
}

}  // namespace inlay::runtime
