// What the reads in a trace yield.
#include "analysis/trace.hpp"

namespace inlay {
namespace {

using Kind = Value::Kind;

bool overlapsAny(const std::map<const Object*, Refs>& objects, const Object& object) {
  const auto related = objects.find(&object.root());
  return related != objects.end() &&
         std::ranges::any_of(related->second, [&](const Object* other) { return other->overlaps(object); });
}

/// The members that lead from `whole` to `part`.
std::vector<const Field*> pathTo(const Object& part, const Object& whole) {
  std::vector<const Field*> path;
  for (const Object* inner = &part; inner != &whole; inner = inner->parent) path.push_back(inner->field);
  std::ranges::reverse(path);
  return path;
}

/// A store to a base leaves the other members alone.
bool reaches(const Point& store, const Object& part) {
  if (&part == store.object || !part.isPartOf(*store.object)) return part.overlaps(*store.object);
  const Record* record = store.value->type->withoutArrays()->record;
  return record == nullptr || record->derivesFrom(*pathTo(part, *store.object)[0]->parent);
}

}  // namespace

const Point* commonPoint(const Point* left, const Point* right) {
  while (left != right) {
    const Point*& later = left->serial > right->serial ? left : right;
    later = later->previous;
  }
  return left;
}

bool Trace::isShared(const Object& object) const {
  if (object.argument == nullptr)
    return std::ranges::any_of(sharedLocals_, [&](const Object* local) { return local->overlaps(object); });
  return object.isHosts() && !object.isWithin(perThread_) && !object.argument->source->isRandomStream;
}

bool Trace::isWritten(const Object& object) const { return overlapsAny(written_, object); }

bool Trace::isTracked(const Object& object) const {
  for (const Object* whole = &object; whole != nullptr; whole = whole->parent) {
    if (whole->isIndexed || whole->isPunned) return false;
  }
  return object.upload == nullptr && !object.root().standsForSet && !overlapsAny(writtenUnseen_, object) &&
         !(isShared(object) && isWritten(object));
}

std::vector<const Point*> Trace::storesTo(const Object& object) const {
  std::vector<const Point*> found;
  if (const auto stores = stores_.find(&object.root()); stores != stores_.end()) {
    std::ranges::copy_if(stores->second, std::back_inserter(found),
                         [&](const Point* store) { return reaches(*store, object); });
  }
  return found;
}

const Value* Trace::readOf(Object& object, const Type* type, const Point* point) {
  const Value* address = add({.kind = Kind::Address, .type = type, .point = point, .object = &object});
  return add({.kind = Kind::Read, .type = type, .operands = {address}, .point = point, .places = {&object}});
}

const Value* Trace::memberOf(const Value* record, const Field& field) {
  Value member = *record;
  member.type = field.type;
  if (record->is(Kind::Read)) {
    for (Object*& place : member.places) place = &pointsTo_.memberOf(*place, &field);
    member.operands = {add({.kind = Kind::Part,
                            .type = field.type,
                            .operands = record->operands,
                            .point = record->point,
                            .field = &field,
                            .whole = record->type})};
  } else if (record->is(Kind::Merge)) {
    for (const Value*& operand : member.operands) operand = memberOf(operand, field);
  } else if (!record->is(Kind::Number)) {
    member = {.type = field.type, .operands = {record}, .point = record->point};
  }
  return add(std::move(member));
}

Object* Trace::objectAt(const Value* address) {
  address = resolve(address);
  if (!address->is(Kind::Part)) return address->is(Kind::Address) ? address->object : nullptr;
  Object* whole = objectAt(address->operands[0]);
  return whole != nullptr && address->field != nullptr ? &pointsTo_.memberOf(*whole, address->field) : whole;
}

const Value* Trace::storedIn(const Value& read) {
  Object& object = *read.places[0];
  const std::vector<const Point*> stores = storesTo(object);
  const auto hasStoreAfter = [&](std::size_t first, std::size_t last) {
    const auto next = std::ranges::upper_bound(stores, first, {}, &Point::serial);
    return next != stores.end() && (*next)->serial <= last;
  };
  // A variable's only store is its initialisation.
  const bool isSetOnce =
      stores.size() == 1 && object.argument == nullptr && hasStoreAfter(0, read.point->serial);
  const Point* point = stores.empty() ? &points_.front() : isSetOnce ? stores[0] : read.point;
  while (point->previous != nullptr &&
         !hasStoreAfter(point->kind == Point::Kind::Store ? point->serial - 1 : point->previous->serial,
                        point->last))
    point = point->previous;

  const Value*& value = merges_[{point, &object}];
  if (value != nullptr) return value;
  if (point->kind == Point::Kind::Start) {
    value = readOf(object, read.type, point);
    return resolved_[value] = value;
  }
  if (point->kind != Point::Kind::Store) {
    Value merge{.kind = Kind::Merge, .type = read.type, .point = point, .object = &object};
    for (const Point* predecessor : point->predecessors)
      merge.operands.push_back(readOf(object, read.type, predecessor));
    return value = add(std::move(merge));
  }
  if (!point->holds || !object.isPartOf(*point->object))
    return value = add({.type = read.type, .point = point});
  value = point->value;
  for (const Field* field : pathTo(object, *point->object)) value = memberOf(value, *field);
  return value;
}

const Value* Trace::resolve(const Value* value) {
  if (!value->is(Kind::Read) || value->type->record != nullptr || value->places.empty()) return value;
  const auto [entry, isNew] = resolved_.try_emplace(value, value);
  const Value*& result = entry->second;
  if (!isNew) return result;
  if (value->places.size() == 1)
    return isTracked(*value->places[0]) ? result = resolve(storedIn(*value)) : value;

  // A reference to one of two variables, as std::min returns.
  const Value* address = resolve(value->operands[0]);
  std::vector<const Field*> path;
  for (; address->is(Kind::Part); address = resolve(address->operands[0])) {
    if (address->field != nullptr) path.insert(path.begin(), address->field);
  }
  if (!address->is(Kind::Merge) || address->point->kind != Point::Kind::Join) return value;
  Value merge{.kind = Kind::Merge, .type = value->type, .point = address->point};
  for (const Value* operand : address->operands) {
    Object* object = objectAt(operand);
    for (const Field* field : path)
      object = object != nullptr ? &pointsTo_.memberOf(*object, field) : nullptr;
    // What is stored after the join would not be known where the ways part.
    if (object == nullptr || !isTracked(*object) ||
        std::ranges::any_of(storesTo(*object), [&](const Point* store) {
          return store->serial > address->point->serial && store->serial <= value->point->serial;
        }))
      return value;
    merge.operands.push_back(readOf(*object, value->type, value->point));
  }
  return result = add(std::move(merge));
}

}  // namespace inlay
