#include "check/scratch_vectors.hpp"

#include "check/ways_to_set.hpp"

namespace inlay {
namespace {

/// It is in one of these members of a vector, or in what that calls.
bool isWithin(const Context* context, std::initializer_list<std::string_view> names) {
  for (; context != nullptr && context->function->isLibrary(); context = context->caller) {
    if (std::ranges::count(names, context->function->origin->name) != 0) return true;
  }
  return false;
}

bool empties(const Point& store) { return isWithin(store.context, {"clear", "assign", "operator_assign"}); }
bool sizes(const Point& store) { return empties(store) || isWithin(store.context, {"resize", "swap"}); }
bool swaps(const Point* store) { return isWithin(store->context, {"swap"}) && !empties(*store); }

bool isOfVector(const Object& place) {
  return place.field != nullptr && place.field->parent->is(RecordKind::Span) &&
         !place.field->parent->hasTrivialCopy;
}

}  // namespace

ScratchVectors::ScratchVectors(Trace& trace, const std::set<const Field*>& perThread)
    : trace_(trace), algebra_(trace), perThread_(perThread) {
  for (const Point& store : trace.points()) {
    if (store.object == nullptr || store.loop == nullptr || !isPart(*store.object) ||
        !store.object->field->type->isIntegral() || isWithin(store.context, {"moveTo"}))
      continue;
    Changes& changes = changes_[store.object->memberAmong(perThread)];
    changes.all.push_back(&store);
    if (sizes(store)) changes.sizing.push_back(&store);
    if (empties(store)) changes.emptying.push_back(&store);
  }
  for (auto& [member, changes] : changes_) {
    const auto resizes = [](const Point* store) { return isWithin(store->context, {"resize", "assign"}); };
    if (std::ranges::all_of(changes.all, resizes)) {
      for (const Point* store : changes.all) noteSparingTest(*store, changes);
    }
    changes.endsEmpty = drains(changes);
  }
}

bool ScratchVectors::isPart(const Object& place) const {
  return isOfVector(place) && place.isHosts() && place.isWithin(perThread_);
}

bool ScratchVectors::isHousekeeping(const Context* context, bool isOfSize) {
  return isWithin(context, {"moveTo", "reserve", "resize", "clear", "shrink_to_fit", "swap"}) ||
         (isOfSize && isWithin(context, {"assign"}));
}

bool ScratchVectors::fills(const Point& store) {
  return store.loop != nullptr && isWithin(store.context, {"resize"}) && !isWithin(store.context, {"moveTo"});
}

bool ScratchVectors::reads(const Value* value, const Object& place) {
  std::unordered_set<const Value*> seen;
  return reads(value, place, seen);
}

bool ScratchVectors::reads(const Value* value, const Object& place, std::unordered_set<const Value*>& seen) {
  if (value == nullptr || !seen.insert(value).second) return false;
  const auto inOperand = [&](const Value* operand) { return reads(operand, place, seen); };
  return std::ranges::count(value->places, &place) != 0 || std::ranges::any_of(value->operands, inOperand) ||
         reads(trace_.resolve(value), place, seen);
}

const Point* ScratchVectors::testOfSize(const Point& store) {
  const Point* test = store.assumption;
  while (test != nullptr && test->context->function->isLibrary()) test = test->previous->assumption;
  return test != nullptr && test->loop == store.loop && reads(test->value, *store.object) ? test : nullptr;
}

// After such a test the size is the same whichever way it went, unless it keeps the largest of sizes that
// vary.
void ScratchVectors::noteSparingTest(const Point& store, Changes& changes) {
  const Point* test = testOfSize(store);
  if (test == nullptr) return;
  const Operator op = trace_.resolve(test->value)->op;
  const auto isAlike = [&](const Point* other) {
    const Point* own = testOfSize(*other);
    return own != nullptr && own->holds == test->holds &&
           trace_.resolve(own->value)->expr == trace_.resolve(test->value)->expr;
  };
  if (!std::ranges::all_of(changes.all, isAlike)) return;
  sparing_.insert(test->value);
  const auto varies = [&](const Point* other) { return algebra_.varies(algebra_.of(other->value)); };
  if ((op == Operator::NotEqual && test->holds) || std::ranges::none_of(changes.all, varies))
    changes.sizing.push_back(test->previous);
}

// As `while (!stack.empty())` does, if nothing else leaves that loop and no change follows it.
bool ScratchVectors::drains(const Changes& changes) {
  const Point& last = *changes.all.back();
  for (const Point* test = last.assumption; test != nullptr; test = test->previous->assumption) {
    if (!test->isOnlyExit || !reads(test->value, *last.object)) continue;
    const Value* comparison = trace_.resolve(test->value);
    if (comparison->op == Operator::Not) comparison = trace_.resolve(comparison->operands[0]);
    const auto isZero = [&](const Value* side) { return algebra_.of(side).constant() == 0; };
    if (isComparison(comparison->op) && std::ranges::any_of(comparison->operands, isZero))
      return std::ranges::any_of(changes.all,
                                 [&](const Point* store) { return store->serial < test->serial; });
  }
  return false;
}

bool ScratchVectors::hasOldSize(const Object& size, const Point& read) {
  const auto changes = changes_.find(size.memberAmong(perThread_));
  return changes != changes_.end() && !changes->second.endsEmpty &&
         !WaysToSet(changes->second.sizing).isSetAt(&read);
}

bool ScratchVectors::hasOnlyNewElements(const Object& elements, const Point& read) {
  const auto changes = changes_.find(elements.memberAmong(perThread_));
  return changes != changes_.end() &&
         (changes->second.endsEmpty || WaysToSet(changes->second.emptying).isSetAt(&read));
}

bool ScratchVectors::isSwapped(const Object& elements) const {
  const auto changes = changes_.find(elements.memberAmong(perThread_));
  return changes != changes_.end() && std::ranges::any_of(changes->second.all, swaps);
}

bool ScratchVectors::isHandedOn(const Object& data) {
  const std::vector<const Point*> stores = trace_.storesTo(data);
  const auto swap =
      std::ranges::find_if(stores, [](const Point* store) { return store->loop != nullptr && swaps(store); });
  if (swap == stores.end()) return false;
  return std::ranges::none_of(trace_.points(), [&](const Point& store) {
    if (store.object == nullptr || store.loop != (*swap)->loop) return false;
    if (store.context == (*swap)->context) return isOfVector(*store.object) && !store.object->isHosts();
    return store.serial < (*swap)->serial && store.object->isHosts() &&
           (store.object->parent == data.parent || reads(store.address, data));
  });
}

}  // namespace inlay
