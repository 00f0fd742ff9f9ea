#include "check/ways_to_set.hpp"

namespace inlay {

bool WaysToSet::isSetAt(const Point* point) {
  for (; point != nullptr && point->kind != Point::Kind::Iteration; point = point->previous) {
    const auto isCovered = [&](const Point* store) {
      return store == point || (store->serial >= point->serial && store->serial <= point->last);
    };
    const bool joinsWays = point->kind == Point::Kind::Join && !point->predecessors.empty();
    if (joinsWays ? isSetBefore(*point) : std::ranges::any_of(stores_, isCovered)) return true;
  }
  return false;
}

bool WaysToSet::isSetBefore(const Point& join) {
  const auto [entry, isNew] = joins_.try_emplace(&join);
  if (!isNew) return entry->second;
  const auto isSet = [&](const Point* way) { return isSetAt(way); };
  const auto isInCase = [&](const Point* way) {
    const Point* test = way->assumption;
    while (test != nullptr && test->previous->serial > join.previous->serial)
      test = test->previous->assumption;
    return test != nullptr && test->serial >= join.previous->serial &&
           test->value->is(Value::Kind::Unknown) && test->value->operands.empty();
  };
  return entry->second = std::ranges::any_of(join.predecessors, isInCase)
                             ? std::ranges::any_of(join.predecessors, isSet)
                             : std::ranges::all_of(join.predecessors, isSet);
}

}  // namespace inlay
