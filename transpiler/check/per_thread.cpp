#include "check/per_thread.hpp"

#include <unordered_set>

#include "analysis/algebra.hpp"
#include "check/scratch_vectors.hpp"
#include "check/ways_to_set.hpp"
#include "support/text.hpp"

namespace inlay {
namespace {

bool isInInnerLoop(const Point& point) {
  for (const Point* outer = &point; outer->loop != nullptr; outer = outer->previous) {
    if (outer->kind == Point::Kind::LoopHead && outer->last >= point.serial) return true;
  }
  return false;
}

/// Follows values back to what earlier iterations have left in the members.
class Origins {
 public:
  Origins(Trace& trace, const std::set<const Field*>& perThread)
      : trace_(trace), algebra_(trace), perThread_(perThread), vectors_(trace, perThread) {}

  [[nodiscard]] bool isVectorPart(const Object& place) const { return vectors_.isPart(place); }

  std::vector<Object*> ofTests() {
    std::vector<const Value*> tests = trace_.tests();
    std::erase_if(tests, [&](const Value* test) { return vectors_.sparesResizing(test); });
    return of(std::move(tests));
  }

  /// Through any number of iterations.
  std::vector<Object*> of(std::vector<const Value*> pending) {
    std::vector<Object*> found;
    std::unordered_set<const Value*> seen;
    while (!pending.empty()) {
      const Value* use = pending.back();
      pending.pop_back();
      if (use == nullptr || !seen.insert(use).second) continue;
      if (followVector(*use, pending, found)) continue;
      const Value& value = *trace_.resolve(use);
      pending.insert(pending.end(), value.operands.begin(), value.operands.end());
      std::vector<Object*> places = value.places;
      // It stands for stores that are not told apart.
      if (value.is(Value::Kind::Merge) && value.operands.empty() && value.object != nullptr)
        places = {value.object};
      // Which of two swapped vectors' elements it is cannot be told, and the iteration has prepared both.
      const bool mayBeFresh = std::ranges::any_of(places, [&](const Object* place) {
        return place->field == nullptr && vectors_.isSwapped(*place) &&
               !isLeftover(*place, value, trace_.storesTo(*place));
      });
      for (Object* place : places) {
        const std::vector<const Point*> stores = trace_.storesTo(*place);
        if (!value.places.empty() && trace_.isTracked(*place) && value.point->kind == Point::Kind::Start)
          continue;
        for (const Point* store : stores) pending.push_back(store->value);
        if (!mayBeFresh && isLeftover(*place, value, stores)) found.push_back(place);
      }
    }
    return found;
  }

 private:
  /// True if it is a read of a vector's size, or one that only the vector's own code makes.
  bool followVector(const Value& read, std::vector<const Value*>& pending, std::vector<Object*>& found) {
    const auto isOwn = [&](const Object* place) { return place->isHosts() && place->isWithin(perThread_); };
    const auto isSize = [&](const Object* place) {
      return vectors_.isPart(*place) && place->field->type->isIntegral();
    };
    if (read.context == nullptr || read.point->loop == nullptr || std::ranges::none_of(read.places, isOwn))
      return false;
    if (ScratchVectors::isHousekeeping(read.context, std::ranges::any_of(read.places, isSize)) &&
        !read.type->is(TypeKind::Pointer))
      return true;
    if (std::ranges::none_of(read.places, isSize)) return false;
    pending.push_back(read.operands[0]);
    for (Object* size : read.places) {
      for (const Point* store : trace_.storesTo(*size)) pending.push_back(store->value);
      if (isSize(size) && vectors_.hasOldSize(*size, *read.point)) found.push_back(size);
    }
    return true;
  }

  /// A loop sets the member, but this iteration has not done so when the value is taken.
  bool isLeftover(const Object& place, const Value& value, std::vector<const Point*> stores) {
    const ParallelLoop* loop = value.point->loop;
    if (!place.isHosts() || !place.isWithin(perThread_)) return false;
    if (vectors_.isPart(place) && loop != nullptr)
      return !place.field->type->isIntegral() && vectors_.isHandedOn(place);
    if (loop != nullptr && vectors_.hasOnlyNewElements(place, *value.point)) return false;
    // Resizing leaves the old elements as they are, so its filling may be an earlier iteration's.
    const bool hasVaryingFill = std::ranges::any_of(stores, [&](const Point* store) {
      return ScratchVectors::fills(*store) && algebra_.varies(algebra_.of(store->value));
    });
    if (!vectors_.isPart(place))
      std::erase_if(stores,
                    [](const Point* store) { return ScratchVectors::isHousekeeping(store->context); });
    const bool isSetByEarlierLoop = std::ranges::any_of(stores, [&](const Point* store) {
      return store->loop != nullptr && store->serial < value.point->serial;
    });
    std::erase_if(stores, [&](const Point* store) { return store->loop != loop; });
    if (loop == nullptr || stores.empty()) return isSetByEarlierLoop || hasVaryingFill;
    // Of a ring buffer, each iteration sets only an element of its own choice.
    const auto setsAnother = [&](const Point* store) {
      if (store->address == nullptr || isInInnerLoop(*store)) return false;
      const Value* set = store->address;
      const Value* read = value.operands[0];
      // Where the array lies may not be known.
      if (set->is(Value::Kind::Step) && read->is(Value::Kind::Step)) {
        set = set->operands[1];
        read = read->operands[1];
      } else if (value.places.size() > 1) {
        return false;
      }
      return algebra_.varies(algebra_.of(set)) && !(algebra_.of(set) - algebra_.of(read)).constant();
    };
    return stores[0]->serial > value.point->serial ||
           (value.is(Value::Kind::Read) && !WaysToSet(stores).isSetAt(value.point)) ||
           (value.is(Value::Kind::Read) && std::ranges::all_of(stores, setsAnother));
  }

  Trace& trace_;
  Algebra algebra_;
  const std::set<const Field*>& perThread_;
  ScratchVectors vectors_;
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
      // The locals of a recursive call are not followed.
      const auto isLocal = [](const Object* place) { return !place->isHosts() && place->isInLoop; };
      return seen.insert(value).second &&
             (value->is(Value::Kind::Iteration) ||
              (value->type->isArithmetic() && std::ranges::any_of(value->places, isLocal)) ||
              std::ranges::any_of(value->operands, differs));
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
  const std::vector<Object*> tested = origins.ofTests();
  std::vector<Object*> used = origins.of(trace.results());
  const std::vector<Object*> asData = used;
  used.insert(used.end(), tested.begin(), tested.end());
  Choices choices(trace, origins);
  // A cache is used only after a test of what it holds, and is tested only so that it can be used.
  const auto isOfCache = [&](const Object& member) {
    const auto isBeside = [&](const Object* other) {
      // A vector's elements lie apart from its owner.
      const bool isElement = member.field == nullptr || other->field == nullptr;
      return &other->root() == &member.root() ||
             (isElement && other->memberAmong(perThread)->parent == member.memberAmong(perThread)->parent);
    };
    const auto guardsOthers = [&](const Object* other) {
      return isBeside(other) && choices.guardsOthers(*other);
    };
    return std::ranges::any_of(tested, guardsOthers) ||
           (std::ranges::any_of(tested, isBeside) && std::ranges::any_of(asData, isBeside));
  };
  // A cache with flags but no key must hold the same for every iteration. A size is only a flag.
  const bool hasKey = std::ranges::any_of(tested, [&](const Object* other) {
    return !origins.isVectorPart(*other) &&
           std::ranges::any_of(trace.storesTo(*other),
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
    const Field& field = *member->memberAmong(perThread);
    diagnostics.error(
        (*store)->context->explain({(*store)->location,
                                    quote(field.parent->displayName + "::" + field.name) +
                                        " is listed under 'per_thread', but what one iteration "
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
  for (const Object* tested : Origins(trace, perThread).ofTests())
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
