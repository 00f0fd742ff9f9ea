#include "ir/type.hpp"

#include <algorithm>

#include "ir/tree.hpp"

namespace inlay {
namespace {

template <class Test>
bool holdsForAnyPart(const Type* type, const Test& onRecord);

/// Whether `test` holds for this record, or for one that it contains as a base or a member.
template <class Test>
bool holdsForAnyPart(const Record& record, const Test& test) {
  return test(record) ||
         std::ranges::any_of(record.bases,
                             [&](const Base& base) { return holdsForAnyPart(*base.record, test); }) ||
         std::ranges::any_of(record.fields,
                             [&](const Field* field) { return holdsForAnyPart(field->type, test); });
}

template <class Test>
bool holdsForAnyPart(const Type* type, const Test& onRecord) {
  const Record* record = type->withoutArrays()->record;
  return record != nullptr && holdsForAnyPart(*record, onRecord);
}

bool isAddress(const Type* type) { return type->withoutArrays()->is(TypeKind::Pointer); }

}  // namespace

bool Record::derivesFrom(const Record& other) const {
  return origin == other.origin ||
         std::ranges::find(origin->ancestors, other.origin) != origin->ancestors.end();
}

bool Record::repeats(const Record* base) const { return std::ranges::count(repeatedAncestors, base) != 0; }

bool Record::castsDynamically(const Record& from, const Record& to) const {
  const auto shows = [](const Record& whole, const Record& part) {
    return whole.derivesFrom(part) && std::ranges::count(whole.hiddenAncestors, part.origin) == 0;
  };
  return derivesFrom(to) &&
         (shows(to, from) || (shows(*this, from) && shows(*this, to) && !repeats(to.origin)));
}

Record* setIn(const Type* type) {
  Record* record = (type->is(TypeKind::Pointer) ? type->element : type->withoutReference())->record;
  return record != nullptr && record->is(RecordKind::Set) ? record : nullptr;
}

bool isPlain(const Type* type) {
  type = type->withoutArrays();
  return type->isArithmetic() || type->is(TypeKind::Enum) ||
         (type->record != nullptr && type->record->isPlain);
}

bool holdsPointers(const Type* type) {
  if (type->isReference() || isAddress(type)) return true;
  return !isPlain(type) && holdsForAnyPart(type, [](const Record& record) {
    return std::ranges::any_of(record.fields, isAddress, &Field::type);
  });
}

bool isSimple(const Type* type) {
  return !holdsForAnyPart(type, [](const Record& record) {
    return record.destructor != nullptr || !record.constructors.empty();
  });
}

bool holds(const Type* whole, const Type* part) {
  whole = whole->withoutArrays();
  if (whole->unqualified == part->withoutArrays()->unqualified) return true;
  if (whole->record == nullptr) return false;
  const auto isInFields = [&](const Record* record) {
    return std::ranges::any_of(record->fields, [&](const Field* field) { return holds(field->type, part); });
  };
  return (part->record != nullptr && whole->record->derivesFrom(*part->record)) ||
         isInFields(whole->record) || std::ranges::any_of(whole->record->ancestors, isInFields);
}

bool holdsArrays(const Type* type) {
  return type->is(TypeKind::Array) || holdsForAnyPart(type, [](const Record& record) {
           return std::ranges::any_of(record.fields,
                                      [](const Field* field) { return field->type->is(TypeKind::Array); });
         });
}

bool needsDestruction(const Type* type) {
  return holdsForAnyPart(type, [](const Record& record) { return record.destructor != nullptr; });
}

bool isSimilar(const Type* left, const Type* right) {
  if (left->unqualified == right->unqualified || (left->record != nullptr && left->record == right->record))
    return true;
  return left->kind == right->kind && left->count == right->count && left->element != nullptr &&
         right->element != nullptr && isSimilar(left->element, right->element);
}

bool losesQualifiers(const Type* from, const Type* to) {
  if ((from->isConst && !to->isConst) || (from->isVolatile && !to->isVolatile)) return true;
  return from->element != nullptr && to->element != nullptr && losesQualifiers(from->element, to->element);
}

std::string describe(const Type* type) {
  const std::string qualifier = type->isConst ? "const " : "";
  switch (type->kind) {
    case TypeKind::Enum: return qualifier + type->enumeration->name;
    case TypeKind::Pointer: return describe(type->element) + (type->isConst ? "* const" : "*");
    case TypeKind::Reference: return describe(type->element) + "&";
    case TypeKind::RvalueReference: return describe(type->element) + "&&";
    case TypeKind::Array: return describe(type->element) + "[" + std::to_string(type->count) + "]";
    case TypeKind::Record: return qualifier + type->record->displayName;
    case TypeKind::Selector: return qualifier + "pointer to a function or member";
    case TypeKind::Unknown: return qualifier + "void";
    case TypeKind::Fixed: return describe(type->constant->type);
    default: return qualifier + type->name;
  }
}

}  // namespace inlay
