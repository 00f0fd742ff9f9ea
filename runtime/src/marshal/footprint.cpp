#include "marshal/footprint.hpp"

#include <algorithm>

#include "marshal/leaves.hpp"

namespace inlay::runtime {
namespace {

bool hasHostAddress(const Range& range) {
  return !range.isBatch && (range.kind == Range::Kind::Plain || range.kind == Range::Kind::Converted);
}

}  // namespace

bool Footprint::Area::coincidesWith(const Area& other) const {
  return address != nullptr && element == other.element &&
         (element == nullptr || begin % element->hostSize == other.begin % element->hostSize);
}

bool Footprint::Area::contains(const Area& other) const {
  if (!coincidesWith(other)) return false;
  if (isMark) return other.begin == begin && (other.isMark || other.end == begin);
  return (begin <= other.begin && other.end <= end) || other.marksEndOf(*this);
}

Footprint::Area Footprint::areaOf(const Range& range) {
  return {range.begin(), range.end(), range.isPlain() ? nullptr : range.element,
          nullptr,       false,       range.listed};
}

Footprint::Area Footprint::areaOrMarkOf(const Range& range) {
  Area area = areaOf(range);
  area.isMark = range.isMark;
  if (area.isMark) area.end = area.begin + 1;
  return area;
}

Footprint::Footprint(const Snapshot& snapshot, const Placement& placement, const std::byte* memory)
    : batches_(snapshot.batches) {
  areas_.reserve(snapshot.ranges.size());
  for (RangeId id = 0; id < snapshot.ranges.size(); ++id) {
    const Range& range = snapshot.ranges[id];
    if (hasHostAddress(range) && (range.gathered || range.listed))
      borders_.push_back(range.gathered ? range.begin() : range.end());
    if (range.isBatch) {
      batchesByNumber_.push_back(
          {range.element, memory + placement.offsets[id], range.addressStep(), range.written});
    } else if (placement.offsets[id] == Placement::kInPlace) {
      forEachStretch(snapshot, range, [&](std::uintptr_t begin, std::uintptr_t end) {
        if (areas_.empty() || areas_.back().address != nullptr || areas_.back().end != begin)
          areas_.push_back({begin, begin, nullptr, nullptr});
        areas_.back().end = end;
        areas_.back().isWritten |= snapshot.comesBack(id);
      });
    } else if (!range.gathered && (range.begin() != range.end() || range.isMark)) {
      areas_.push_back(areaOrMarkOf(range));
      areas_.back().address = memory + placement.offsets[id];
      areas_.back().isWritten = range.written;
    }
  }
  std::ranges::sort(borders_);
  std::ranges::sort(areas_, [](const Area& a, const Area& b) {
    return a.begin != b.begin ? a.begin < b.begin : a.end > b.end;
  });

  // Without the pointers into an array, a search within it is short.
  std::size_t kept = 0;
  std::size_t furthest = 0;
  for (const Area area : areas_) {
    if (kept != 0 && area.address != nullptr && areas_[furthest].contains(area) &&
        (areas_[furthest].isWritten || !area.isWritten))
      continue;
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

bool Footprint::touchesBatches(std::uintptr_t begin, std::uintptr_t end) const {
  return batches_ != nullptr && batches_->coverage.touches(begin, end);
}

Footprint::Area Footprint::objectOf(std::size_t item) const {
  const Batch& batch = batchesByNumber_[item / Batches::kSize];
  const auto begin = reinterpret_cast<std::uintptr_t>(batches_->hostOf(item));
  return {begin, begin + batch.element->hostSize,
          batch.element->form == glue::Form::Bytes ? nullptr : batch.element,
          batch.address + item % Batches::kSize * batch.step, batch.isWritten};
}

std::optional<Footprint::Area> Footprint::objectAt(std::uintptr_t begin) const {
  if (!touchesBatches(begin, begin + 1)) return std::nullopt;
  const std::scoped_lock lock(batches_->mutex);
  // The address may lie within the object.
  for (begin -= begin % Coverage::kGranule;; begin -= Coverage::kGranule) {
    if (const std::optional<std::size_t> item = batches_->find(begin)) return objectOf(*item);
  }
}

template <class Test>
bool Footprint::anyArea(const Test& test) const {
  for (std::size_t item = 0; batches_ != nullptr && item < batches_->size(); ++item) {
    if (batches_->hostOf(item) != nullptr && test(objectOf(item))) return true;
  }
  return std::ranges::any_of(areas_, test);
}

const std::byte* Footprint::addressOf(const Range& range) const {
  const Area wanted = areaOf(range);
  if (const std::optional<Area> object = objectAt(wanted.begin); object && object->contains(wanted))
    return object->address + (wanted.begin - object->begin);
  // An empty range overlaps nothing, but may mark a place in an array, or its end.
  const Area probe =
      wanted.begin == wanted.end ? Area{wanted.begin - 1, wanted.end + 1, nullptr, nullptr} : wanted;
  const Area* area = find(probe, [&](const Area& candidate) { return candidate.contains(wanted); });
  if (area == nullptr) return nullptr;
  const std::size_t offset = wanted.begin - area->begin;
  if (range.isPlain()) return area->address + offset;
  return area->address + offset / range.element->hostSize * range.deviceStride();
}

template <class Predicate>
bool Footprint::anyOverlap(const Area& wanted, const Predicate& accepts) const {
  for (std::uintptr_t at = wanted.begin; touchesBatches(at, wanted.end);) {
    const std::optional<Area> object = objectAt(at);
    if (object && at < object->end && accepts(*object)) return true;
    at = std::max((at | (Coverage::kGranule - 1)) + 1, object ? object->end : 0);
  }
  return find(wanted, accepts) != nullptr;
}

bool Footprint::overlaps(std::uintptr_t begin, std::uintptr_t end) const {
  return anyOverlap({begin, end, nullptr, nullptr}, [](const Area&) { return true; });
}

bool Footprint::overlaps(const Footprint& other) const {
  return other.anyArea([&](const Area& area) { return overlaps(area.begin, area.end); });
}

bool Footprint::writes(std::uintptr_t begin, std::uintptr_t end) const {
  return anyOverlap({begin, end, nullptr, nullptr}, [](const Area& area) { return area.isWritten; });
}

bool Footprint::writes(const Footprint& other) const {
  return other.anyArea([&](const Area& area) { return writes(area.begin, area.end); });
}

template <class Predicate>
bool Footprint::anyContact(const Area& wanted, const Predicate& accepts) const {
  if (wanted.begin == wanted.end) return false;
  const auto marksEnd = [&](const Area& area) {
    return accepts(area) && (area.marksEndOf(wanted) || wanted.marksEndOf(area));
  };
  return anyOverlap(wanted, accepts) ||
         find({wanted.begin - 1, wanted.end + 1, nullptr, nullptr}, marksEnd) != nullptr;
}

bool Footprint::shares(const Area& wanted) const {
  return anyContact(wanted, [&](const Area& area) { return area.coincidesWith(wanted); });
}

bool Footprint::shares(const Range& range) const { return shares(areaOrMarkOf(range)); }

bool Footprint::meets(const Area& wanted, const LayoutTest& fits) const {
  const auto isMeant = [&](const Area& area) { return area.element != nullptr && fits(area.element); };
  return isMeant(wanted) && anyContact(wanted, isMeant);
}

bool Footprint::meets(const Range& range, const LayoutTest& fits) const {
  return meets(areaOrMarkOf(range), fits);
}

bool Footprint::meets(const Footprint& other) const {
  return other.anyArea([&](const Area& area) { return meets(area, anyLayout); });
}

const std::byte* Footprint::addressOfMark(const Range& mark, const LayoutTest& fits) const {
  const Area wanted = areaOrMarkOf(mark);
  std::optional<const std::byte*> within;  // null once there are two
  std::optional<const std::byte*> atEnd;
  anyOverlap({wanted.begin - 1, wanted.end, nullptr, nullptr}, [&](const Area& area) {
    if (area.element == nullptr || !fits(area.element) ||
        (wanted.begin - area.begin) % area.element->hostSize != 0)
      return false;
    const std::size_t index = (wanted.begin - area.begin) / area.element->hostSize;
    const std::byte* address = area.address + index * std::max<std::size_t>(area.element->deviceSize, 1);
    if (wanted.begin < area.end) within = within.value_or(address) == address ? address : nullptr;
    if (wanted.marksEndOf(area)) atEnd = atEnd.value_or(address) == address ? address : nullptr;
    return false;
  });
  // The end of an array counts only if no object starts there.
  return within.value_or(atEnd.value_or(nullptr));
}

bool Footprint::borders(const Range& range) const {
  if (!hasHostAddress(range)) return false;
  const bool endCounts = range.listed && !range.gathered;
  const auto next = std::ranges::lower_bound(borders_, range.begin());
  if (next != borders_.end() && *next < range.end() + (endCounts ? 1 : 0)) return true;
  return endCounts && overlaps(range.end(), range.end() + 1);
}

bool Footprint::borders(const Footprint& other) const {
  const auto liesIn = [](const Footprint& footprint) {
    return [&](std::uintptr_t border) {
      return footprint.overlaps(border, border + 1) || std::ranges::binary_search(footprint.borders_, border);
    };
  };
  return std::ranges::any_of(borders_, liesIn(other)) || std::ranges::any_of(other.borders_, liesIn(*this));
}

bool Footprint::marks(const Range& range) const {
  const Area wanted = areaOf(range);
  const auto marksIt = [&](const Area& area) { return area.isMark && area.begin == wanted.begin; };
  return range.count == 1 && find(wanted, marksIt) != nullptr;
}

bool Footprint::shares(const Footprint& other) const {
  return other.anyArea([&](const Area& area) { return area.address != nullptr && shares(area); });
}

}  // namespace inlay::runtime
