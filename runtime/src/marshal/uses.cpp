#include "marshal/uses.hpp"

#include "inlay/error.hpp"
#include "marshal/paths.hpp"

namespace inlay::runtime {
namespace {

unsigned long long endangeredLoops(const Snapshot& snapshot, const RangeUse& one, const RangeUse& other) {
  const Range& first = snapshot.ranges[one.range];
  const Range& second = snapshot.ranges[other.range];
  if (first.isPlain() != second.isPlain() || (!first.isPlain() && first.element != second.element)) return 0;
  const bool isOnePattern = one.use != other.use && one.use->pattern != 0 &&
                            one.use->pattern == other.use->pattern && first.host == second.host &&
                            !first.isBatch;
  return isOnePattern ? 0 : runtime::endangeredLoops(*one.use, *other.use, first.isPlain());
}

}  // namespace

unsigned long long endangeredLoops(const glue::LoopUse& one, const glue::LoopUse& other, bool isPlain) {
  if (&one == &other) return one.isDistinct ? one.readIn | one.writtenIn : 0;
  const bool shareMembers = ((one.membersWritten & (other.membersRead | other.membersWritten)) |
                             (other.membersWritten & one.membersRead)) != 0;
  const bool tellMembers =
      (one.membersRead | one.membersWritten) != 0 && (other.membersRead | other.membersWritten) != 0;
  if (!isPlain && tellMembers && !shareMembers) return 0;
  return (one.writtenIn & (other.readIn | other.writtenIn)) | (other.writtenIn & one.readIn);
}

std::string findOverlap(const Snapshot& snapshot) {
  const auto rangeOf = [&](const RangeUse& use) -> const Range& { return snapshot.ranges[use.range]; };
  Scratch<RangeUse> uses = snapshot.uses;
  std::erase_if(uses, [&](const RangeUse& use) { return rangeOf(use).begin() == rangeOf(use).end(); });
  std::ranges::sort(uses, {},
                    [&](const RangeUse& use) { return std::pair(rangeOf(use).begin(), use.range); });
  std::string reason;
  if (snapshot.duplicate)
    reason = "the object of '" + spellWithIndices(snapshot, *snapshot.duplicate) + "' comes twice";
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

}  // namespace inlay::runtime
