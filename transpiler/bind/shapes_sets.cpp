// The part of Shapes that keeps closed sets.
#include <algorithm>
#include <unordered_set>

#include "bind/shapes.hpp"

namespace inlay {
namespace {

const Type* innermost(const Type* type) { return type->element != nullptr ? innermost(type->element) : type; }

bool leadsTo(const Record& from, const Record& wanted, std::set<const Record*>& seen) {
  const auto isOnTheWay = [&](const Record* next) {
    return next != nullptr && (next == &wanted || (seen.insert(next).second && leadsTo(*next, wanted, seen)));
  };
  return std::ranges::any_of(from.bases, isOnTheWay, &Base::record) ||
         std::ranges::any_of(from.fields, isOnTheWay,
                             [](const Field* field) { return innermost(field->type)->record; });
}

}  // namespace

Record* Shapes::newSet(const Record& interface) {
  Record* set = sets_.emplace_back(program_.record(interface.name));
  set->displayName = interface.displayName;
  set->location = interface.location;
  set->ancestors = interface.origin->ancestors;
  set->ancestors.push_back(interface.origin);
  set->kind = RecordKind::Set;
  set->isPolymorphic = true;
  set->isCallable = interface.isCallable;
  return set;
}

Record* Shapes::mixedSet(const Record* interface) {
  if (!discoveries_.mixed.contains(interface)) return nullptr;
  Record*& set = mixedSets_[interface];
  return set != nullptr ? set : set = newSet(*interface);
}

void Shapes::admit(Record& set, Record& object) {
  const Record& interface = *set.ancestors.back();
  for (Record* member : object.is(RecordKind::Set) ? casesOf(object, interface)
                                                   : std::vector{resolve(program_.typeOf(&object))->record}) {
    if (member->isAbstract || !admitted_.emplace(&set, member).second) continue;
    set.cases.push_back(member);
    hasProgressed_ = true;
  }
}

std::vector<Record*> Shapes::casesOf(Record& set, const Record& base) {
  // What was learnt since they were admitted may have made two of them one.
  std::vector<Record*> cases;
  std::unordered_set<const Record*> seen;
  for (Record* member : set.cases) {
    if (sources_.contains(member)) member = resolve(program_.typeOf(member))->record;
    if (seen.insert(member).second) cases.push_back(member);
  }
  set.cases = cases;
  std::erase_if(cases, [&](const Record* member) { return !member->derivesFrom(base); });
  return cases;
}

Record& Shapes::switchFor(Record& set, const Function& function, const Function* entry) {
  std::vector<Record*>& hostSets = switches_[{entry, &function}];
  if (mixedSet(set.ancestors.back()) != &set) {
    if (std::ranges::find(hostSets, &set) == hostSets.end()) {
      hostSets.push_back(&set);
      hasProgressed_ |= !discoveries_.mixed.empty();  // an earlier call may have had a use for it
    }
    return set;
  }
  const std::vector<Record*> needed = casesOf(set, *function.parent);
  const auto host = std::ranges::find_if(hostSets, [&](Record* other) {
    const std::vector<Record*> cases = casesOf(*other, *function.parent);
    return std::ranges::all_of(needed,
                               [&](Record* member) { return std::ranges::count(cases, member) != 0; });
  });
  return host != hostSets.end() ? **host : set;
}

const Type* Shapes::tagType() {
  if (tagType_ == nullptr)
    tagType_ = program_.intern(
        {.kind = TypeKind::Enum, .enumeration = program_.add(Enum{"Kind", program_.intType(), {}})});
  return tagType_;
}

// Tags are the same in all sets, so a pointer moves from one to another as it is.
Expr* Shapes::tagOf(Record& object) {
  const auto [entry, isNew] = tags_.try_emplace(&object, tags_.size() + 1);
  object.tag = entry->second;
  if (isNew)
    tagType()->enumeration->enumerators.push_back(
        {object.is(RecordKind::Holder) ? object.origin->nameHint : object.name, object.tag});
  return program_.literal(tagType(), object.tag);
}

const Record* Shapes::wrappedAs(const Type* outer, const Type* inner) {
  Record* wrapper = innermost(resolve(outer))->record;
  const Record* wrapped = innermost(resolve(inner))->record;
  std::set<const Record*> seen;
  return wrapper != nullptr && wrapped != nullptr ? wrappedAs(*wrapper, *wrapped, seen) : nullptr;
}

const Record* Shapes::wrappedAs(Record& outer, const Record& inner, std::set<const Record*>& seen) {
  if (!sources_.contains(&outer) || !seen.insert(&outer).second) return nullptr;
  const std::vector<const Type*> parts = partsOf(outer);
  const std::vector<const Type*> sources = partsOf(sourceOf(outer));
  for (std::size_t i = 0; i < parts.size(); ++i) {
    Record* target = innermost(parts[i])->record;
    if (target == &inner && parts[i]->withoutArrays()->is(TypeKind::Pointer))
      return innermost(sources[i])->record;
    if (const Record* found = target != nullptr ? wrappedAs(*target, inner, seen) : nullptr) return found;
  }
  return nullptr;
}

void Shapes::mix(const Record& interface) {
  if (!interface.isPolymorphic) track(interface);
  discoveries_.hasGrown |= discoveries_.mixed.insert(&interface).second;
}

bool Shapes::mix(const Type* source, const Type* left, const Type* right) {
  std::set<std::pair<const Record*, const Record*>> seen;
  return mix(source, resolve(left), resolve(right), seen);
}

bool Shapes::mix(const Type* source, const Type* left, const Type* right,
                 std::set<std::pair<const Record*, const Record*>>& seen) {
  if (isSimilar(left, right) || !isOpen(source)) return false;
  if (source->element != nullptr) {
    const Record* target = source->is(TypeKind::Array) ? nullptr : source->element->record;
    if (target != nullptr && (target->isPolymorphic || discoveries_.tracked.contains(target))) {
      const bool isNew = discoveries_.mixed.insert(target).second;
      discoveries_.hasGrown |= isNew;
      return isNew;
    }
    if (left->element != nullptr && right->element != nullptr &&
        mix(source->element, left->element, right->element, seen))
      return true;
    // A shape cannot contain itself, but a set can.
    std::set<const Record*> visited;
    if (discoveries_.hasGrown || target == nullptr || !leadsTo(*target, *target, visited)) return false;
    mix(*target);
    return true;
  }
  if (source->record == nullptr || !seen.emplace(left->record, right->record).second) return false;
  // One side may be unknown, because the other holds it.
  const auto partsOrOwn = [&](const Type* shape) {
    return partsOf(shape->record != nullptr && &sourceOf(*shape->record) == source->record ? *shape->record
                                                                                           : *source->record);
  };
  const std::vector<const Type*> sources = partsOf(*source->record);
  const std::vector<const Type*> lefts = partsOrOwn(left);
  const std::vector<const Type*> rights = partsOrOwn(right);
  bool isNew = false;
  for (std::size_t i = 0; i < sources.size(); ++i) isNew |= mix(sources[i], lefts[i], rights[i], seen);
  return isNew;
}

}  // namespace inlay
