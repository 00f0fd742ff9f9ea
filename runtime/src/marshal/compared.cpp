#include "marshal/compared.hpp"

#include <algorithm>

#include "inlay/error.hpp"
#include "marshal/paths.hpp"

namespace inlay::runtime {
namespace {

/// Calls `visit` with each range of these layouts, in the order of addresses, and the earlier one that
/// reaches furthest. A gathered range has the address of its container, so those are taken by themselves.
template <class Visit>
void forEachWithEarlier(const Snapshot& snapshot, glue::Forms forms, bool areGathered, const Visit& visit) {
  const Scratch<Range>& ranges = snapshot.ranges;
  Scratch<RangeId> sorted;
  for (const RangeId id : snapshot.uploads) {
    if (isAmong(ranges[id].element, forms) && ranges[id].gathered == areGathered) sorted.push_back(id);
  }
  std::ranges::sort(sorted, {}, [&](RangeId id) { return std::pair(ranges[id].begin(), ranges[id].isMark); });
  for (std::size_t i = 1, furthest = 0; i < sorted.size(); ++i) {
    visit(sorted[i], sorted[furthest]);
    if (ranges[sorted[i]].end() > ranges[sorted[furthest]].end()) furthest = i;
  }
}

}  // namespace

bool isCompared(const glue::Kernel& kernel, const glue::Layout* layout) {
  return std::ranges::any_of(kernel.compared, [&](glue::Forms forms) { return isAmong(layout, forms); });
}

bool areComparable(const glue::Kernel& kernel, const glue::Layout* one, const glue::Layout* other) {
  return one == other || std::ranges::any_of(kernel.compared, [&](glue::Forms forms) {
           return forms.startAlike && isAmong(one, forms) && isAmong(other, forms);
         });
}

bool hasOrderedRanges(const Snapshot& snapshot) {
  return snapshot.kernel->ordersPointers &&
         std::ranges::any_of(snapshot.uses, &glue::LoopUse::isOrdered, &RangeUse::use);
}

bool hasComparedRanges(const Snapshot& snapshot) {
  return std::ranges::any_of(snapshot.uses, &glue::LoopUse::isCompared, &RangeUse::use);
}

std::optional<Place> findComparedAtBorder(const Snapshot& snapshot, const Footprint& footprint) {
  for (const RangeUse& use : snapshot.uses) {
    if (use.use->isCompared && footprint.borders(snapshot.ranges[use.range])) return use.place;
  }
  return std::nullopt;
}

void adaptMarks(Snapshot& snapshot) {
  for (const glue::Forms forms : snapshot.kernel->compared) {
    if (!forms.startAlike) continue;
    forEachWithEarlier(snapshot, forms, false, [&](RangeId id, RangeId earlier) {
      Range& mark = snapshot.ranges[id];
      const Range& home = snapshot.ranges[earlier];
      if (!mark.isMark || mark.begin() > home.end() ||
          (!home.isPlain() && (mark.begin() - home.begin()) % home.element->hostSize != 0))
        return;
      mark.element = home.element;
      mark.kind = home.kind;
      mark.image = home.image;
    });
  }
}

void rejectTwoForms(const Snapshot& snapshot) {
  for (const glue::Forms forms : snapshot.kernel->compared) {
    const auto check = [&](RangeId id, RangeId earlier) {
      const Range& one = snapshot.ranges[earlier];
      const Range& other = snapshot.ranges[id];
      if (one.element == other.element || (one.isPlain() && other.isPlain())) return;
      const auto reject = [&](const char* why) {
        throw Error("'" + spell(snapshot, snapshot.originOf(earlier)) + "' and '" +
                    spell(snapshot, snapshot.originOf(id)) + "' " + why);
      };
      const bool overlaps = (other.count != 0 || other.isMark) && other.begin() < one.end();
      if (overlaps && forms.startAlike && one.element->hostSize == other.element->hostSize) {
        reject(
            "lead to one object, and the kernel compares such addresses, but it binds or uses the two "
            "differently, so the device has a copy for each; bind them alike if their bindings differ, or "
            "else compare an index");
      }
      if (overlaps) {
        reject(
            "lead to an object and to a part of it, and the kernel compares such addresses, but the device "
            "has a copy for each; point to the whole object, or compare an index");
      }
      if (snapshot.kernel->ordersPointers && one.isPlain() != other.isPlain()) {
        reject(
            "may be compared by '<', but only one of them is plain data, so the device does not keep their "
            "order; compare indices");
      }
    };
    for (const bool areGathered : {false, true}) forEachWithEarlier(snapshot, forms, areGathered, check);
  }
}

}  // namespace inlay::runtime
