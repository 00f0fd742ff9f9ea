#include "check/per_thread.hpp"

#include <unordered_set>

#include "analysis/algebra.hpp"

namespace inlay {
namespace {

bool isInInnerLoop(const Point& point) {
  for (const Point* outer = &point; outer->loop != nullptr; outer = outer->previous) {
    if (outer->kind == Point::Kind::LoopHead && outer->last >= point.serial) return true;
  }
  return false;
}

/// It is made by one of these members of a vector, or by what that calls.
bool isMadeBy(const Point& store, std::initializer_list<std::string_view> names) {
  for (const Context* call = store.context; call != nullptr && call->function->isLibrary();
       call = call->caller) {
    if (std::ranges::count(names, call->function->origin->name) != 0) return true;
  }
  return false;
}

bool isOfVector(const Object& place) {
  return place.field != nullptr && place.field->parent->is(RecordKind::Span) &&
         !place.field->parent->hasTrivialCopy;
}

/// Whether an iteration has set a member on every way to a point. An inner loop is taken to run, and a second
/// switch on an object's class to choose as the first did.
class WaysToSet {
 public:
  explicit WaysToSet(std::vector<const Point*> stores) : stores_(std::move(stores)) {}

  bool isSetAt(const Point* point) {
    for (; point != nullptr && point->kind != Point::Kind::Iteration; point = point->previous) {
      const auto isCovered = [&](const Point* store) {
        return store->serial >= point->serial && store->serial <= point->last;
      };
      const bool standsForStores = point->kind != Point::Kind::Join || point->predecessors.empty();
      if (standsForStores ? std::ranges::any_of(stores_, isCovered) : isSetBefore(*point)) return true;
    }
    return false;
  }

 private:
  bool isSetBefore(const Point& join) {
    const auto [entry, isNew] = joins_.try_emplace(&join);
    if (!isNew) return entry->second;
    const auto isSet = [&](const Point* way) { return isSetAt(way); };
    const auto isInCase = [&](const Point* way) {
      const Point* test = way->assumption;
      while (test != nullptr && test->previous->serial > join.previous->serial)
        test = test->previous->assumption;
      return test != nullptr && test->value->is(Value::Kind::Unknown) && test->value->operands.empty();
    };
    return entry->second = std::ranges::any_of(join.predecessors, isInCase)
                               ? std::ranges::any_of(join.predecessors, isSet)
                               : std::ranges::all_of(join.predecessors, isSet);
  }

  std::vector<const Point*> stores_;
  std::map<const Point*, bool> joins_;
};

/// Follows values back to what earlier iterations have left in the members.
class Origins {
 public:
  Origins(Trace& trace, const std::set<const Field*>& perThread)
      : trace_(trace), algebra_(trace), perThread_(perThread) {}

  /// Through any number of iterations.
  std::vector<Object*> of(std::vector<const Value*> pending) {
    std::vector<Object*> found;
    std::unordered_set<const Value*> seen;
    while (!pending.empty()) {
      const Value* use = pending.back();
      pending.pop_back();
      if (use == nullptr || !seen.insert(use).second) continue;
      const Value& value = *trace_.resolve(use);
      pending.insert(pending.end(), value.operands.begin(), value.operands.end());
      std::vector<Object*> places = value.places;
      // It stands for stores that are not told apart.
      if (value.is(Value::Kind::Merge) && value.operands.empty() && value.object != nullptr)
        places = {value.object};
      for (Object* place : places) {
        const std::vector<const Point*> stores = trace_.storesTo(*place);
        if (!value.places.empty() && trace_.isTracked(*place) && value.point->kind == Point::Kind::Start)
          continue;
        for (const Point* store : stores) pending.push_back(store->value);
        if (isLeftover(*place, value, stores)) found.push_back(place);
      }
    }
    return found;
  }

 private:
  bool reads(const Value* value, const Object& place, std::unordered_set<const Value*>& seen) {
    if (value == nullptr || !seen.insert(value).second) return false;
    const auto inOperand = [&](const Value* operand) { return reads(operand, place, seen); };
    return std::ranges::count(value->places, &place) != 0 ||
           std::ranges::any_of(value->operands, inOperand) || reads(trace_.resolve(value), place, seen);
  }

  /// Nothing gives the vector a size of the iteration's own choice, and it only grows, or shrinks to a
  /// length other than 0, as a queue of the last few values does.
  bool keepsElements(const Object& size, const std::vector<const Point*>& stores) {
    const auto shrinks = [](const Point* store) { return isMadeBy(*store, {"pop_back", "erase"}); };
    const auto resets = [](const Point* store) {
      return isMadeBy(*store, {"clear", "resize", "assign", "operator_assign", "swap"});
    };
    const auto stopsShort = [&](const Point* store) {
      for (const Point* test = store->assumption; test != nullptr && shrinks(store);
           test = test->previous->assumption) {
        const Value& comparison = *trace_.resolve(test->value);
        std::unordered_set<const Value*> seen;
        const auto isZero = [&](const Value* side) { return algebra_.of(side).constant() == 0; };
        if (isComparison(comparison.op) && comparison.expr->location.inUserCode() &&
            std::ranges::none_of(comparison.operands, isZero) && reads(&comparison, size, seen))
          return true;
      }
      return false;
    };
    return !stores.empty() && std::ranges::none_of(stores, resets) &&
           (std::ranges::none_of(stores, shrinks) || std::ranges::any_of(stores, stopsShort));
  }

  /// The vector changes places with another member before the iteration has sized or written it.
  bool isHandedOn(const Object& data, const std::vector<const Point*>& stores) {
    const auto swap = std::ranges::find_if(stores, [&](const Point* store) {
      return store->loop != nullptr && isMadeBy(*store, {"swap"}) && !isMadeBy(*store, {"operator_assign"});
    });
    if (swap == stores.end()) return false;
    const auto isOfMember = [&](const Point& store) { return store.object->isHosts(); };
    bool isPrepared = false;
    bool isWithLocal = false;
    for (const Point& store : trace_.points()) {
      if (store.object == nullptr || store.loop != (*swap)->loop) continue;
      isWithLocal |= store.context == (*swap)->context && isOfVector(*store.object) && !isOfMember(store);
      std::unordered_set<const Value*> seen;
      isPrepared |= store.serial < (*swap)->serial && store.context != (*swap)->context &&
                    isOfMember(store) &&
                    (store.object->parent == data.parent || reads(store.address, data, seen));
    }
    return !isPrepared && !isWithLocal;
  }

  /// A loop sets the member, but this iteration has not done so when the value is taken.
  bool isLeftover(const Object& place, const Value& value, std::vector<const Point*> stores) {
    const ParallelLoop* loop = value.point->loop;
    if (!place.isHosts() || !place.isWithin(perThread_)) return false;
    // Where a vector has its elements makes no difference, nor how many it had before it is resized.
    if (isOfVector(place))
      return place.field->type->isIntegral() ? keepsElements(place, stores) : isHandedOn(place, stores);
    const bool isSetByEarlierLoop = std::ranges::any_of(stores, [&](const Point* store) {
      return store->loop != nullptr && store->serial < value.point->serial;
    });
    std::erase_if(stores, [&](const Point* store) { return store->loop != loop; });
    if (loop == nullptr || stores.empty()) return isSetByEarlierLoop;
    // Of a ring buffer, each iteration sets only an element of its own choice.
    const auto setsAnother = [&](const Point* store) {
      return store->address != nullptr && !isInInnerLoop(*store) &&
             algebra_.varies(algebra_.of(store->address)) &&
             !(algebra_.of(store->address) - algebra_.of(value.operands[0])).constant();
    };
    const bool isSingle = place.field != nullptr && !holdsArrays(place.memberAmong(perThread_)->type) &&
                          !holdsPointers(place.memberAmong(perThread_)->type);
    return stores[0]->serial > value.point->serial ||
           (isSingle && value.is(Value::Kind::Read) && !WaysToSet(stores).isSetAt(value.point)) ||
           (value.is(Value::Kind::Read) && value.places.size() == 1 &&
            std::ranges::all_of(stores, setsAnother));
  }

  Trace& trace_;
  Algebra algebra_;
  const std::set<const Field*>& perThread_;
};

/// Tells a cache from a member whose old value picks its new one, or picks only what the iteration does.
class Choices {
 public:
  Choices(Trace& trace, Origins& origins) : trace_(trace), origins_(origins), algebra_(trace) {}

  /// As in `if (x > best) best = x`.
  bool keepsExtreme(const Point& store, const Object& member) {
    return std::ranges::any_of(testsOf(store, member), [&](const Point* test) {
      return std::ranges::any_of(orderedIn(test->value),
                                 [&](const Value* side) { return areAlike(side, store.value); });
    });
  }

  /// As the flag of a generator that makes two numbers at a time does.
  bool alternates(const Point& store, const Object& member) {
    const std::vector<const Point*> tests = testsOf(store, member);
    const auto isOpposed = [&](const Point* test) {
      return std::ranges::any_of(
          tests, [&](const Point* own) { return own->value == test->value && own->holds != test->holds; });
    };
    return std::ranges::any_of(trace_.storesTo(member), [&](const Point* other) {
      return std::ranges::any_of(testsOf(*other, member), isOpposed) &&
             algebra_.of(other->value) != algebra_.of(store.value);
    });
  }

  /// A test of it decides whether another member is set, or an entry of its own as in a memo table.
  bool guardsOthers(const Object& member) {
    return std::ranges::any_of(trace_.points(), [&](const Point& store) {
      return store.object != nullptr && store.object->isHosts() && !testsOf(store, member).empty() &&
             (store.object != &member || (member.isIndexed && !isConstant(store)));
    });
  }

  bool isConstant(const Point& store) { return algebra_.of(store.value).constant().has_value(); }

  /// Its value comes from the iteration's index.
  bool differsByIteration(const Point& store) {
    std::unordered_set<const Value*> seen;
    const std::function<bool(const Value*)> differs = [&](const Value* value) {
      value = trace_.resolve(value);
      return seen.insert(value).second &&
             (value->is(Value::Kind::Iteration) || std::ranges::any_of(value->operands, differs));
    };
    return differs(store.value);
  }

 private:
  /// Those on the way to `store` that depend on what was left in the member.
  std::vector<const Point*> testsOf(const Point& store, const Object& member) {
    std::vector<const Point*> found;
    for (const Point* test = store.assumption; test != nullptr; test = test->previous->assumption) {
      const auto [entry, isNew] = tested_.try_emplace(test->value);
      if (isNew) entry->second = origins_.of({test->value});
      if (std::ranges::any_of(entry->second, [&](const Object* old) { return old->overlaps(member); }))
        found.push_back(test);
    }
    return found;
  }

  /// Also if they are computed alike from memory that the loop writes, which Algebra takes to have changed.
  bool areAlike(const Value* one, const Value* other) {
    one = trace_.resolve(one);
    other = trace_.resolve(other);
    if (algebra_.of(one) == algebra_.of(other)) return true;
    if (one->is(Value::Kind::Read) && other->is(Value::Kind::Read))
      return algebra_.of(one->operands[0]) == algebra_.of(other->operands[0]);
    return one->is(Value::Kind::Operation) && other->is(Value::Kind::Operation) && !one->operands.empty() &&
           isSameExpression(*one->expr, *other->expr);
  }

  /// The operands of each `<` and its like in a test.
  std::vector<const Value*> orderedIn(const Value* test) {
    test = trace_.resolve(test);
    if (test->op >= Operator::Less && test->op <= Operator::GreaterEqual) return test->operands;
    std::vector<const Value*> found;
    if (test->op == Operator::Not || test->op == Operator::And || test->op == Operator::Or) {
      for (const Value* operand : test->operands)
        std::ranges::move(orderedIn(operand), std::back_inserter(found));
    }
    return found;
  }

  Trace& trace_;
  Origins& origins_;
  Algebra algebra_;
  std::map<const Value*, std::vector<Object*>> tested_;
};

}  // namespace

void checkPerThread(Trace& trace, const std::set<const Field*>& perThread, Diagnostics& diagnostics) {
  if (perThread.empty()) return;
  Origins origins(trace, perThread);
  const std::vector<Object*> tested = origins.of(trace.tests());
  std::vector<Object*> used = origins.of(trace.results());
  const std::vector<Object*> asData = used;
  used.insert(used.end(), tested.begin(), tested.end());
  Choices choices(trace, origins);
  // A cache is used only after a test of what it holds, and is tested only so that it can be used.
  const auto isOfCache = [&](const Object& member) {
    const auto isBeside = [&](const Object* other) { return &other->root() == &member.root(); };
    const auto guardsOthers = [&](const Object* other) {
      return isBeside(other) && choices.guardsOthers(*other);
    };
    return std::ranges::any_of(tested, guardsOthers) ||
           (std::ranges::any_of(tested, isBeside) && std::ranges::any_of(asData, isBeside));
  };
  // A cache with flags but no key must hold the same for every iteration.
  const bool hasKey = std::ranges::any_of(tested, [&](const Object* other) {
    return std::ranges::any_of(trace.storesTo(*other),
                               [&](const Point* store) { return !choices.isConstant(*store); });
  });
  std::set<const Object*> decided;
  for (const Object* member : used) {
    if (!decided.insert(member).second) continue;
    const std::vector<const Point*> stores = trace.storesTo(*member);
    const auto carries = [&](const Point* store) {
      return store->loop != nullptr &&
             (!isOfCache(*member) || (!hasKey && choices.differsByIteration(*store)) ||
              choices.keepsExtreme(*store, *member) || choices.alternates(*store, *member) ||
              std::ranges::any_of(origins.of({store->value}),
                                  [&](const Object* old) { return old->overlaps(*member); }));
    };
    const auto store = std::ranges::find_if(stores, carries);
    if (store == stores.end()) continue;
    while (member->parent != nullptr && !perThread.contains(member->field->origin)) member = member->parent;
    diagnostics.error(
        (*store)->context->explain({(*store)->location,
                                    member->name() + " is listed under 'per_thread', but what one iteration "
                                                     "leaves in it reaches the results of the next",
                                    {{{},
                                      "set it at the start of each iteration; for a generator, seed a local "
                                      "from the index, or draw from inlay::random_stream()"}}}));
    for (const auto& [field, part] : member->members) decided.insert(part);
  }
}

Refs findEntangledScratch(Trace& trace, const std::set<const Field*>& perThread) {
  const auto memberOf = [&](Object* part) -> Object* {
    while (part->field != nullptr && !perThread.contains(part->field->origin)) part = part->parent;
    return part->field != nullptr && part->isHosts() ? part : nullptr;
  };
  std::map<const Field*, std::vector<const Point*>> stores;
  for (const Point& point : trace.points()) {
    if (const Object* member = point.object != nullptr ? memberOf(point.object) : nullptr)
      stores[member->field->origin].push_back(&point);
  }
  if (stores.empty()) return {};
  std::set<const Record*> caches;
  for (const Object* tested : Origins(trace, perThread).of(trace.tests()))
    caches.insert(tested->memberAmong(perThread)->parent->origin);
  Refs entangled;
  for (const Value& value : trace.values()) {
    for (Object* place : value.places) {
      Object* member = memberOf(place);
      if (member == nullptr || !stores.contains(member->field->origin) ||
          caches.contains(member->field->parent->origin))
        continue;
      const std::vector<const Point*>& all = stores.at(member->field->origin);
      const auto later = std::ranges::upper_bound(all, value.point->serial, {}, &Point::serial);
      // Before the first store, the last one may have come round a loop.
      Object* stored = memberOf((later != all.begin() ? *std::prev(later) : all.back())->object);
      if (stored != member) entangled.insert({member, stored});
    }
  }
  return entangled;
}

}  // namespace inlay
