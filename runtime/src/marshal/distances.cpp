#include "marshal/distances.hpp"

#include <map>

#include "inlay/error.hpp"
#include "marshal/paths.hpp"

namespace inlay::runtime {
namespace {

/// For each range, a number that it shares with those that it overlaps or touches, directly or not.
Scratch<std::size_t> findPieces(const Snapshot& snapshot) {
  const auto familyOf = [](const Range& range) {
    return range.isPlain() ? 0 : reinterpret_cast<std::uintptr_t>(range.element);
  };
  Scratch<RangeId> sorted;
  for (RangeId id = 0; id < snapshot.ranges.size(); ++id) {
    if (snapshot.ranges[id].isPlain() || snapshot.ranges[id].kind == Range::Kind::Converted)
      sorted.push_back(id);
  }
  std::ranges::sort(sorted, {}, [&](RangeId id) {
    return std::pair(familyOf(snapshot.ranges[id]), snapshot.ranges[id].begin());
  });
  Scratch<std::size_t> pieces(snapshot.ranges.size());
  std::size_t piece = 0;
  const Range* furthest = nullptr;
  for (const RangeId id : sorted) {
    const Range& range = snapshot.ranges[id];
    // Single objects that are converted do not stay side by side.
    const bool joins =
        furthest != nullptr && familyOf(*furthest) == familyOf(range) &&
        range.begin() < furthest->end() + (range.isPlain() || range.listed || furthest->listed ? 1 : 0);
    if (!joins || range.end() > furthest->end()) furthest = &range;
    pieces[id] = joins ? piece : ++piece;
  }
  return pieces;
}

}  // namespace

void rejectLostDistances(const Snapshot& snapshot, bool isPartial) {
  if (snapshot.kernel->distances.empty()) return;
  const Scratch<std::size_t> pieces = findPieces(snapshot);
  for (std::size_t i = 0; i < snapshot.kernel->distances.size(); ++i) {
    const auto sidesOf = [&](const RangeUse& use) { return use.use->measuredIn >> (2 * i % 64) & 3; };
    std::map<std::size_t, unsigned> sidesIn;
    unsigned allSides = 0;
    for (const RangeUse& use : snapshot.uses) {
      if (sidesOf(use) != 0) allSides |= sidesIn[pieces[use.range]] |= sidesOf(use);
    }
    if (allSides != 3 && (isPartial || snapshot.residents.empty())) continue;
    // The kernel may have no business with some of the arrays on one side.
    unsigned straySides = 0;
    for (const RangeUse& use : snapshot.uses) {
      const unsigned sides = sidesOf(use);
      if (sides == 0 || (sides == 3 ? sidesIn.size() == 1 : sidesIn.at(pieces[use.range]) == 3)) continue;
      const Range& range = snapshot.ranges[use.range];
      straySides |= range.listed && range.count != 0 ? sides : 3;
      if (straySides != 3) continue;
      throw Error(
          std::string(snapshot.kernel->distances[i]) + ": the kernel subtracts '" +
          spellWithIndices(snapshot, use.place) +
          "' and another pointer, but knows of no array that holds both, so the device would not keep their "
          "distance; use indices, or keep a raw pointer to the array's start and give that an entry under "
          "'extents'");
    }
  }
}

}  // namespace inlay::runtime
