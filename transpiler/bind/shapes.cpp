#include "bind/shapes.hpp"

#include <algorithm>

namespace inlay {

bool Shapes::isOpen(const Type* source) {
  if (const auto known = isOpen_.find(source); known != isOpen_.end()) return known->second;
  std::set<const Record*> seen;
  return isOpen_[source] = reachesOpen(source, seen);
}

bool Shapes::reachesOpen(const Type* source, std::set<const Record*>& seen) {
  if (source->is(TypeKind::Selector)) return true;
  if (source->element != nullptr) {
    const Record* target = source->is(TypeKind::Array) ? nullptr : source->element->record;
    const bool mayBeDerived =
        target != nullptr && !target->isFinal &&
        (target->isPolymorphic || target->origin->hasVirtualBases() || discoveries_.tracked.contains(target));
    return mayBeDerived || reachesOpen(source->element, seen);
  }
  if (source->record == nullptr || source->record->isPlain || !seen.insert(source->record).second)
    return false;
  return std::ranges::any_of(source->record->fields, &Field::isConstant) ||
         std::ranges::any_of(partsOf(*source->record),
                             [&](const Type* part) { return reachesOpen(part, seen); });
}

bool Shapes::keepsCompleteClass(const Record& record) {
  return isOpen(program_.pointerTo(program_.typeOf(record.origin)));
}

void Shapes::track(const Record& record) {
  discoveries_.hasGrown |= discoveries_.tracked.insert(record.origin).second;
}

std::vector<const Type*> Shapes::partsOf(const Record& record) {
  std::vector<const Type*> parts;
  parts.reserve(record.bases.size() + record.fields.size());
  for (const Base& base : record.bases) parts.push_back(program_.typeOf(base.record));
  for (const Field* field : record.fields) parts.push_back(field->type);
  return parts;
}

Record& Shapes::sourceOf(Record& record) const {
  const auto found = sources_.find(&record);
  return found != sources_.end() ? *found->second : record;
}

Record* Shapes::reserve(Record& source) {
  Record* record = program_.add(source);
  record->bases.clear();
  record->fields.clear();
  sources_[record] = &source;
  settled_.insert(record);
  return record;
}

void Shapes::fill(Record& reserved, const std::vector<const Type*>& parts) {
  const Record& source = sourceOf(reserved);
  auto part = parts.begin();
  for (const Base& base : source.bases) reserved.bases.emplace_back(base).record = (*part++)->record;
  for (const Field* original : source.fields) {
    Field* field = reserved.fields.emplace_back(program_.add(*original));
    field->parent = &reserved;
    field->type = program_.qualifiedLike(*part++, original->type);
    const Type* target = field->type->withoutArrays()->is(TypeKind::Pointer)
                             ? field->type->withoutArrays()->element
                             : field->type;
    const bool isNews = target->record != nullptr && !isSimilar(field->type, original->type) &&
                        reserved.nameHint == source.nameHint;
    if (isNews) reserved.nameHint += (source.nameHint.empty() ? "" : "_") + target->record->name;
  }
  sizes_.add(reserved);
}

Record* Shapes::specialise(Record& source, const std::vector<const Type*>& parts) {
  if (parts == partsOf(source)) return &source;
  Record*& record = specialised_[{&source, parts}];
  if (record == nullptr) {
    record = reserve(source);
    settled_.erase(record);
    fill(*record, parts);
    std::set<const Record*> seen;
    if (!holdsUnknown(program_.typeOf(record), nullptr, seen)) settled_.insert(record);
  }
  return record;
}

const Type* Shapes::refusal(const void* declaration, Diagnostic problem) {
  const Type*& type = refusals_[{declaration, problem.text}];
  if (type == nullptr) type = program_.opaque("unbound", std::move(problem));
  return type;
}

const Type* Shapes::undecided(const Type* source, Site site) {
  std::size_t ordinal = 0;
  return resolve(undecided(source, site, ordinal));
}

const Type* Shapes::undecided(const Type* source, Site site, std::size_t& ordinal) {
  if (!isOpen(source)) return source;
  if (source->is(TypeKind::Array))
    return program_.withElement(source, undecided(source->element, site, ordinal));
  if (source->record != nullptr) {
    std::vector<const Type*> parts = partsOf(*source->record);
    for (const Type*& part : parts) part = undecided(part, site, ordinal);
    return program_.qualifiedLike(program_.typeOf(specialise(*source->record, parts)), source);
  }
  if (Record* set = source->element != nullptr ? mixedSet(source->element->record) : nullptr)
    return program_.withElement(source, program_.qualifiedLike(program_.typeOf(set), source->element));
  const std::size_t number = unknowns_.try_emplace({site, ordinal++}, unknowns_.size()).first->second;
  const Type* unknown = program_.intern({.kind = TypeKind::Unknown, .count = number});
  if (source->is(TypeKind::Selector))
    return program_.qualifiedLike(program_.intern({.kind = TypeKind::Selector, .element = unknown}), source);
  return program_.withElement(source, program_.qualifiedLike(unknown, source->element));
}

const Type* Shapes::adopt(const Type* source, const Type* actual) {
  if (!isOpen(source)) return source;
  actual = resolve(actual);
  const auto target = [&](const Type* shape) {
    // An embedded object is const if its owner is, although the pointer that it stands for did not say so.
    const bool staysConst = source->isReference() && shape->withoutArrays()->isConst;
    if (source->element->record == nullptr && !shape->is(TypeKind::Unknown))
      shape = adopt(source->element, shape);
    const Type* written = source->element->withoutArrays();
    return program_.withElement(
        source, program_.qualified(shape, written->isConst || staysConst, written->isVolatile));
  };
  if (source->isReference()) return target(actual);
  if (source->is(TypeKind::Pointer)) return actual->is(TypeKind::Pointer) ? target(actual->element) : actual;
  if (source->is(TypeKind::Array) && actual->is(TypeKind::Array))
    return program_.withElement(source, adopt(source->element, actual->element));
  return program_.qualifiedLike(actual, source);
}

const Type* Shapes::resolve(const Type* shape) {
  if (shape->is(TypeKind::Selector)) {
    const Type* target = shape->element != nullptr ? resolve(shape->element) : shape;
    if (target->is(TypeKind::Unknown)) return program_.withElement(shape, target);
    return program_.qualifiedLike(target->function != nullptr ? selectorFor(target->function) : target,
                                  shape);
  }
  if (shape->is(TypeKind::Unknown)) {
    const auto solution = solutions_.find(shape->count);
    return solution == solutions_.end() ? shape : program_.qualifiedLike(resolve(solution->second), shape);
  }
  if (shape->element != nullptr) return program_.withElement(shape, resolve(shape->element));
  if (shape->record == nullptr || !sources_.contains(shape->record) || settled_.contains(shape->record))
    return shape;
  std::vector<const Type*> parts = partsOf(*shape->record);
  for (const Type*& part : parts) part = resolve(part);
  Type resolved = *shape;
  resolved.record = specialise(sourceOf(*shape->record), parts);
  return program_.intern(resolved);
}

bool Shapes::areAlike(const Type* left, const Type* right) {
  std::set<std::pair<const Record*, const Record*>> assumed;
  return areAlike(resolve(left), resolve(right), assumed);
}

bool Shapes::areAlike(const Type* left, const Type* right,
                      std::set<std::pair<const Record*, const Record*>>& assumed) {
  if (left == right) return true;
  if (left->kind != right->kind) return false;
  if (left->element != nullptr && right->element != nullptr)
    return areAlike(left->element, right->element, assumed);
  if (left->record == nullptr || isSetOfOne(left->record) != isSetOfOne(right->record)) return false;
  if (!assumed.emplace(left->record, right->record).second) return true;
  const auto alike = [&](const Type* one, const Type* other) {
    return areAlike(resolve(one), resolve(other), assumed);
  };
  if (left->record->is(RecordKind::Set)) {
    const auto typeOf = [&](Record* member) { return program_.typeOf(member); };
    return std::ranges::equal(left->record->cases, right->record->cases, alike, typeOf, typeOf);
  }
  return &sourceOf(*left->record) == &sourceOf(*right->record) &&
         std::ranges::equal(partsOf(*left->record), partsOf(*right->record), alike);
}

// Without `unknown`, whether the shape may still change.
bool Shapes::holdsUnknown(const Type* shape, const Type* unknown, std::set<const Record*>& seen) {
  if (unknown == nullptr && (shape->is(TypeKind::Unknown) || shape->is(TypeKind::Selector))) return true;
  if (shape->unqualified == unknown) return true;
  if (shape->element != nullptr) return holdsUnknown(shape->element, unknown, seen);
  if (!sources_.contains(shape->record) || settled_.contains(shape->record) ||
      !seen.insert(shape->record).second)
    return false;
  return std::ranges::any_of(partsOf(*shape->record),
                             [&](const Type* part) { return holdsUnknown(part, unknown, seen); });
}

bool Shapes::unify(const Type* left, const Type* right) {
  std::set<std::pair<const Record*, const Record*>> assumed;
  return unify(left, right, assumed);
}

bool Shapes::unify(const Type* left, const Type* right,
                   std::set<std::pair<const Record*, const Record*>>& assumed) {
  left = program_.unqualified(resolve(left));
  right = program_.unqualified(resolve(right));
  if (left == right || left->via != right->via) return left == right;
  if (left->record != nullptr && left->record == right->record) return true;
  if (left->is(TypeKind::Selector) && right->is(TypeKind::Selector)) {
    if (left->function != nullptr && right->function != nullptr) {
      discoveries_.leaders[right->function] = left->function;
      return discoveries_.hasGrown = hasProgressed_ = true;
    }
    if (left->element == nullptr && right->element == nullptr) return false;
    return unify(left->element != nullptr ? left->element : left,
                 right->element != nullptr ? right->element : right, assumed);
  }
  if (right->is(TypeKind::Unknown) && (!left->is(TypeKind::Unknown) || right->count > left->count))
    std::swap(left, right);
  if (left->is(TypeKind::Unknown)) {
    std::set<const Record*> seen;
    if (holdsUnknown(right, left, seen)) return false;
    solutions_[left->count] = right;
    return hasProgressed_ = true;
  }
  if (left->kind != right->kind) return false;
  if (left->element != nullptr) return unify(left->element, right->element, assumed);
  if (left->record == nullptr || &sourceOf(*left->record) != &sourceOf(*right->record)) return false;
  if (!assumed.emplace(left->record, right->record).second) return true;
  const bool progressed = std::exchange(hasProgressed_, false);
  const bool agree = std::ranges::equal(partsOf(*left->record), partsOf(*right->record),
                                        [&](const Type* a, const Type* b) { return unify(a, b, assumed); });
  // Two records whose members agree without anything being learnt are cycles that were unrolled differently.
  const bool converges = hasProgressed_;
  hasProgressed_ = hasProgressed_ || progressed;
  return agree && converges;
}

bool Shapes::tryMatch(const std::vector<const Type*>& left, const std::vector<const Type*>& right) {
  std::vector<std::size_t> solved;
  const bool agree =
      std::ranges::equal(left, right, [&](const Type* a, const Type* b) { return match(a, b, solved); }) &&
      std::ranges::equal(left, right, [&](const Type* a, const Type* b) { return resolve(a) == resolve(b); });
  if (agree) {
    hasProgressed_ |= !solved.empty();
  } else {
    for (const std::size_t unknown : solved) solutions_.erase(unknown);
  }
  return agree;
}

bool Shapes::match(const Type* left, const Type* right, std::vector<std::size_t>& solved) {
  left = program_.unqualified(resolve(left));
  right = program_.unqualified(resolve(right));
  if (left == right) return true;
  if (right->is(TypeKind::Unknown) && (!left->is(TypeKind::Unknown) || right->count > left->count))
    std::swap(left, right);
  if (left->is(TypeKind::Unknown)) {
    std::set<const Record*> seen;
    if (holdsUnknown(right, left, seen)) return false;
    solutions_[solved.emplace_back(left->count)] = right;
    return true;
  }
  if (left->kind != right->kind) return false;
  // A Selector has an element only while its target is unknown.
  if (left->element != nullptr || right->element != nullptr) {
    return match(left->element != nullptr ? left->element : left,
                 right->element != nullptr ? right->element : right, solved);
  }
  if (left->record == nullptr || &sourceOf(*left->record) != &sourceOf(*right->record)) return false;
  // Only these can contain themselves, and they have nothing to solve.
  const auto isFinal = [&](const Record* record) {
    return !sources_.contains(record) || settled_.contains(record);
  };
  if (isFinal(left->record) && isFinal(right->record)) return false;
  return std::ranges::equal(partsOf(*left->record), partsOf(*right->record),
                            [&](const Type* a, const Type* b) { return match(a, b, solved); });
}

Function* Shapes::leaderOf(Function* function) {
  if (std::ranges::find(functions_, function) == functions_.end()) {
    functions_.push_back(function);
    // The switches that this round has made so far lack it.
    hasProgressed_ |= discoveries_.leaders.contains(function);
  }
  const auto leader = discoveries_.leaders.find(function);
  return leader == discoveries_.leaders.end() ? function : leaderOf(leader->second);
}

FunctionChoices Shapes::publish() {
  for (Record* set : sets_) {
    set->tagType = tagType();
    for (Record* member : casesOf(*set, *set->ancestors.back())) tagOf(*member);
  }
  FunctionChoices choices;
  for (Function* function : std::vector(functions_)) {
    const bool isInSet = isSet(selectorFor(function));
    for (Function* target : targetsOf(selectorFor(function)))
      choices[function].push_back({target, numberOf(target), isInSet});
  }
  return choices;
}

const Type* Shapes::selectorFor(Function* function) {
  return program_.intern({.kind = TypeKind::Selector, .function = leaderOf(function)});
}

const Type* Shapes::selectorFor(const std::vector<Function*>& functions, bool isSet) {
  if (functions.size() == 1 && !isSet) return selectorFor(functions[0]);
  Function*& list = discoveries_.lists[functions];
  if (list == nullptr) discoveries_.listed[list = program_.nativeFunction("list", nullptr)] = functions;
  for (Function* function : functions) numberOf(function);
  return selectorFor(list);
}

std::vector<Function*> Shapes::targetsOf(const Type* selector) {
  std::vector<Function*> targets;
  for (Function* member : std::vector(functions_)) {
    if (leaderOf(member) != leaderOf(selector->function)) continue;
    const auto list = discoveries_.listed.find(member);
    for (Function* function : list != discoveries_.listed.end() ? list->second : std::vector{member}) {
      if (std::ranges::count(targets, function) == 0) targets.push_back(function);
    }
  }
  return targets;
}

bool Shapes::isSet(const Type* selector) {
  return targetsOf(selector).size() > 1 ||
         std::ranges::any_of(std::vector(functions_), [&](Function* member) {
           return discoveries_.listed.contains(member) && leaderOf(member) == leaderOf(selector->function);
         });
}

Int Shapes::numberOf(Function* function) {
  leaderOf(function);
  return std::ranges::find(functions_, function) - functions_.begin() + 1;
}

}  // namespace inlay
