#include "marshal/footprint.hpp"

#include <algorithm>

#include "marshal/leaves.hpp"

namespace inlay::runtime {

bool Footprint::Area::coincidesWith(const Area& other) const {
  return address != nullptr && element == other.element &&
         (element == nullptr || begin % element->hostSize == other.begin % element->hostSize);
}

bool Footprint::Area::contains(const Area& other) const {
  return begin <= other.begin && other.end <= end && coincidesWith(other);
}

Footprint::Area Footprint::areaOf(const Range& range) {
  return {range.begin(), range.end(), range.isPlain() ? nullptr : range.element, nullptr};
}

Footprint::Footprint(const Snapshot& snapshot, const Placement& placement, const std::byte* memory) {
  areas_.reserve(snapshot.ranges.size());
  for (RangeId id = 0; id < snapshot.ranges.size(); ++id) {
    const Range& range = snapshot.ranges[id];
    if (!range.live || range.gathered || range.begin() == range.end()) continue;
    if (placement.offsets[id] != Placement::kInPlace) {
      areas_.push_back(areaOf(range));
      areas_.back().address = memory + placement.offsets[id];
      continue;
    }
    forEachLeaf(range, [&](const Leaf& leaf) {
      const auto begin = reinterpret_cast<std::uintptr_t>(leaf.host);
      if (areas_.empty() || areas_.back().address != nullptr || areas_.back().end != begin)
        areas_.push_back({begin, begin, nullptr, nullptr});
      areas_.back().end += leaf.size();
    });
  }
  std::ranges::sort(areas_, [](const Area& a, const Area& b) {
    return a.begin != b.begin ? a.begin < b.begin : a.end > b.end;
  });

  // Without the pointers into an array, a search within it is short.
  std::size_t kept = 0;
  std::size_t furthest = 0;
  for (const Area area : areas_) {
    if (kept != 0 && area.address != nullptr && areas_[furthest].contains(area)) continue;
    areas_[kept] = area;
    if (area.end > areas_[furthest].end) furthest = kept;
    areas_[kept++].reach = areas_[furthest].end;
  }
  areas_.resize(kept);
}

/// Searches the areas that overlap `wanted`.
template <class Predicate>
const Footprint::Area* Footprint::find(const Area& wanted, const Predicate& accepts) const {
  if (wanted.begin == wanted.end) return nullptr;
  auto area = std::ranges::lower_bound(areas_, wanted.end, {}, &Area::begin);
  while (area != areas_.begin() && std::prev(area)->reach > wanted.begin) {
    --area;
    if (area->end > wanted.begin && accepts(*area)) return &*area;
  }
  return nullptr;
}

const std::byte* Footprint::addressOf(const Range& range) const {
  const Area wanted = areaOf(range);
  // An empty range overlaps nothing, but may mark a place in an array, or its end.
  const Area probe =
      wanted.begin == wanted.end ? Area{wanted.begin - 1, wanted.end + 1, nullptr, nullptr} : wanted;
  const Area* area = find(probe, [&](const Area& candidate) { return candidate.contains(wanted); });
  if (area == nullptr) return nullptr;
  const std::size_t offset = wanted.begin - area->begin;
  if (range.isPlain()) return area->address + offset;
  return area->address + offset / range.element->hostSize * range.deviceStride();
}

bool Footprint::overlaps(std::uintptr_t begin, std::uintptr_t end) const {
  return find({begin, end, nullptr, nullptr}, [](const Area&) { return true; }) != nullptr;
}

bool Footprint::shares(const Area& wanted) const {
  return find(wanted, [&](const Area& area) { return area.coincidesWith(wanted); }) != nullptr;
}

bool Footprint::shares(const Range& range) const { return shares(areaOf(range)); }

bool Footprint::shares(const Footprint& other) const {
  return std::ranges::any_of(other.areas_,
                             [&](const Area& area) { return area.address != nullptr && shares(area); });
}

}  // namespace inlay::runtime
