#include "check/per_thread.hpp"

#include <unordered_set>

namespace inlay {
namespace {

/// Follows values back to what earlier iterations have left in the members.
class Origins {
 public:
  Origins(Trace& trace, const std::set<const Field*>& perThread) : trace_(trace), perThread_(perThread) {}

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
  /// The loop sets the member, but has not done so when the value is taken.
  [[nodiscard]] bool isLeftover(const Object& place, const Value& value,
                                const std::vector<const Point*>& stores) const {
    const ParallelLoop* loop = value.point->loop;
    const auto first = std::ranges::find(stores, loop, &Point::loop);
    return loop != nullptr && place.isHosts() && place.isWithin(perThread_) && first != stores.end() &&
           (*first)->serial > value.point->serial;
  }

  Trace& trace_;
  const std::set<const Field*>& perThread_;
};

}  // namespace

void checkPerThread(Trace& trace, const std::set<const Field*>& perThread, Diagnostics& diagnostics) {
  if (perThread.empty()) return;
  Origins origins(trace, perThread);
  const std::vector<Object*> tested = origins.of(trace.tests());
  std::vector<Object*> used = origins.of(trace.results());
  // A cache is used only after a test of what it holds.
  const std::size_t unchecked = tested.empty() ? used.size() : 0;
  used.insert(used.end(), tested.begin(), tested.end());
  std::set<const Object*> decided;
  for (std::size_t i = 0; i < used.size(); ++i) {
    const Object* member = used[i];
    if (!decided.insert(member).second) continue;
    const std::vector<const Point*> stores = trace.storesTo(*member);
    const auto carries = [&](const Point* store) {
      return store->loop != nullptr &&
             (i < unchecked ||
              std::ranges::any_of(
                  origins.of({store->value}), [&](const Object* old) { return old->overlaps(*member); }));
    };
    const auto store = std::ranges::find_if(stores, carries);
    if (store == stores.end()) continue;
    while (!perThread.contains(member->field->origin)) member = member->parent;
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
  for (Object* tested : Origins(trace, perThread).of(trace.tests()))
    caches.insert(memberOf(tested)->field->parent->origin);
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
