#include "marshal/compared.hpp"

#include <algorithm>

#include "inlay/error.hpp"
#include "marshal/paths.hpp"

namespace inlay::runtime {
namespace {

/// Calls `visit` with each range of these layouts, in the order of addresses, and the earlier one that
/// reaches furthest.
template <class Visit>
void forEachWithEarlier(const Snapshot& snapshot, glue::Forms forms, const Visit& visit) {
  const Scratch<Range>& ranges = snapshot.ranges;
  Scratch<RangeId> sorted;
  for (const RangeId id : snapshot.uploads) {
    if (std::ranges::count(forms, ranges[id].element) != 0) sorted.push_back(id);
  }
  std::ranges::sort(sorted, {}, [&](RangeId id) { return std::pair(ranges[id].begin(), ranges[id].isMark); });
  for (std::size_t i = 1, furthest = 0; i < sorted.size(); ++i) {
    visit(sorted[i], sorted[furthest]);
    if (ranges[sorted[i]].end() > ranges[sorted[furthest]].end()) furthest = i;
  }
}

}  // namespace

bool areComparable(const glue::Kernel& kernel, const glue::Layout* one, const glue::Layout* other) {
  return one == other || std::ranges::any_of(kernel.compared, [&](glue::Forms forms) {
           return std::ranges::count(forms, one) != 0 && std::ranges::count(forms, other) != 0;
         });
}

bool hasOrderedRanges(const Snapshot& snapshot) {
  return snapshot.kernel->ordersPointers &&
         std::ranges::any_of(snapshot.uses, &glue::LoopUse::isOrdered, &RangeUse::use);
}

void adaptMarks(Snapshot& snapshot) {
  for (const glue::Forms forms : snapshot.kernel->compared) {
    forEachWithEarlier(snapshot, forms, [&](RangeId id, RangeId earlier) {
      Range& mark = snapshot.ranges[id];
      if (mark.isMark && mark.begin() <= snapshot.ranges[earlier].end())
        mark.element = snapshot.ranges[earlier].element;
    });
  }
}

void rejectTwoForms(const Snapshot& snapshot) {
  for (const glue::Forms forms : snapshot.kernel->compared) {
    forEachWithEarlier(snapshot, forms, [&](RangeId id, RangeId earlier) {
      const Range& one = snapshot.ranges[earlier];
      const Range& other = snapshot.ranges[id];
      if (other.count == 0 || other.begin() >= one.end() || one.element == other.element) return;
      throw Error(
          "'" + spell(snapshot, snapshot.originOf(earlier)) + "' and '" +
          spell(snapshot, snapshot.originOf(id)) +
          "' lead to one object, and the kernel compares such addresses, but it binds or uses the two "
          "differently, so the device has a copy for each; bind them alike if their bindings differ, or else "
          "compare an index");
    });
  }
}

}  // namespace inlay::runtime
