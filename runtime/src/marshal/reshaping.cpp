#include "marshal/reshaping.hpp"

#include <algorithm>
#include <map>
#include <tuple>

#include "marshal/paths.hpp"

namespace inlay::runtime {
namespace {

using Stretch = std::pair<std::uintptr_t, std::uintptr_t>;

auto targetOf(const Range& range) { return std::tuple(range.host, range.count, range.element); }

/// The value that leads to it.
auto sourceOf(const Snapshot& snapshot, const Range& range) {
  return std::tuple(snapshot.ranges[range.parent].host, snapshot.ranges[range.parent].element,
                    range.parentOffset);
}

/// The first range of `one` to which the same value does not lead in `other`.
std::optional<std::string> firstWithout(const Snapshot& one, const Snapshot& other) {
  std::map<decltype(sourceOf(other, other.ranges[0])), const Range*> ranges;
  for (const Range& range : other.ranges) {
    if (range.kind != Range::Kind::Parameter) ranges.emplace(sourceOf(other, range), &range);
  }
  for (RangeId id = 0; id < one.ranges.size(); ++id) {
    const Range& range = one.ranges[id];
    if (range.kind == Range::Kind::Parameter || range.element->isNoResult) continue;
    const auto twin = ranges.find(sourceOf(one, range));
    if (twin == ranges.end() || targetOf(*twin->second) != targetOf(range))
      return spellWithIndices(one, one.originOf(id));
  }
  return std::nullopt;
}

/// Sorted, and each with the furthest end so far.
std::vector<Stretch> stretchesOf(const Snapshot& snapshot) {
  std::vector<Stretch> all;
  for (const Range& range : snapshot.ranges) {
    if (!range.gathered)
      all.emplace_back(range.begin(), range.begin() + range.count * range.element->hostSize);
  }
  std::ranges::sort(all);
  for (std::size_t i = 1; i < all.size(); ++i) all[i].second = std::max(all[i].second, all[i - 1].second);
  return all;
}

bool covers(const std::vector<Stretch>& all, std::uintptr_t begin, std::size_t size) {
  const auto next = std::ranges::upper_bound(all, begin, {}, &Stretch::first);
  return next != all.begin() && std::prev(next)->second >= begin + size;
}

}  // namespace

Reshaping::Reshaping(const Snapshot& launched, const Snapshot& called) {
  if (std::ranges::equal(launched.ranges, called.ranges, {}, targetOf, targetOf)) return;
  first_ = firstWithout(launched, called);
  if (!first_) first_ = firstWithout(called, launched);
  launched_ = stretchesOf(launched);
  called_ = stretchesOf(called);
}

bool Reshaping::mayBeFreed(const std::byte* host, std::size_t size) const {
  const auto begin = reinterpret_cast<std::uintptr_t>(host);
  return covers(launched_, begin, size) && !covers(called_, begin, size);
}

}  // namespace inlay::runtime
