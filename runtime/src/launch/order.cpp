#include "launch/order.hpp"

#include <cstdio>
#include <mutex>
#include <set>

#include "inlay/error.hpp"
#include "kernel_table.hpp"
#include "marshal/paths.hpp"

namespace inlay::runtime {
namespace {

/// The loops, as bits, in which iterations may conflict if the two overlap.
unsigned long long endangeredLoops(const Snapshot& snapshot, const RangeUse& one, const RangeUse& other) {
  const Range& first = snapshot.ranges[one.range];
  const Range& second = snapshot.ranges[other.range];
  if (first.isPlain() != second.isPlain() || (!first.isPlain() && first.element != second.element)) return 0;
  const glue::LoopUse& a = *one.use;
  const glue::LoopUse& b = *other.use;
  if (&a == &b) return a.isDistinct ? a.readIn | a.writtenIn : 0;
  if (a.pattern != 0 && a.pattern == b.pattern && first.host == second.host) return 0;
  return (a.writtenIn & (b.readIn | b.writtenIn)) | (b.writtenIn & a.readIn);
}

std::string findOverlap(const Snapshot& snapshot) {
  const auto rangeOf = [&](const RangeUse& use) -> const Range& { return snapshot.ranges[use.range]; };
  Scratch<RangeUse> uses = snapshot.uses;
  std::erase_if(uses, [&](const RangeUse& use) { return rangeOf(use).begin() == rangeOf(use).end(); });
  std::ranges::sort(uses, {},
                    [&](const RangeUse& use) { return std::pair(rangeOf(use).begin(), use.range); });
  std::string reason;
  Scratch<RangeUse> open;  // for each use, the range that reaches furthest
  for (const RangeUse& next : uses) {
    std::erase_if(open, [&](const RangeUse& use) { return rangeOf(use).end() <= rangeOf(next).begin(); });
    for (const RangeUse& earlier : open) {
      const unsigned long long loops = endangeredLoops(snapshot, earlier, next);
      const bool isFatal = (loops & snapshot.kernel->unordered) != 0;
      if (loops == 0 || (!reason.empty() && !isFatal)) continue;
      reason = "'" + spellWithIndices(snapshot, earlier.place) + "' overlaps '" +
               spellWithIndices(snapshot, next.place) + "'";
      if (isFatal)
        throw Error(reason +
                    ", so the iterations of a map or a reduction may conflict; pass separate memory");
    }
    const auto same = std::ranges::find(open, next.use, &RangeUse::use);
    if (same == open.end()) {
      open.push_back(next);
    } else if (rangeOf(*same).end() < rangeOf(next).end()) {
      *same = next;
    }
  }
  return reason;
}

std::string findFailedCondition(const Snapshot& snapshot) {
  if (snapshot.kernel->conditions.empty()) return "";
  Scratch<const std::byte*> images;
  auto image = snapshot.parameters.begin();
  for (const glue::Argument& argument : snapshot.kernel->arguments)
    images.push_back(reachesDevice(argument) ? &snapshot.bytes[*image++] : nullptr);
  for (const glue::Condition& condition : snapshot.kernel->conditions) {
    if (condition.holds == nullptr) return "see the remark that came when it was transpiled";
    if (!condition.holds(images.data())) return condition.text;
  }
  return "";
}

}  // namespace

bool mustRunInOrder(const Snapshot& snapshot) {
  std::string reason = findOverlap(snapshot);
  if (reason.empty()) reason = findFailedCondition(snapshot);
  if (reason.empty()) return false;
  static std::mutex mutex;
  // Never destroyed: static destructors may still launch.
  static auto* const reported = new std::set<const glue::Kernel*>;
  if (const std::scoped_lock lock(mutex); reported->insert(snapshot.kernel).second) {
    std::fprintf(stderr, "inlay: note: one thread runs '%s', whose iterations might conflict: %s\n",
                 snapshot.entry->name, reason.c_str());
  }
  return true;
}

}  // namespace inlay::runtime
