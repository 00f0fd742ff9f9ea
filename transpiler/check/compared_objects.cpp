#include "check/compared_objects.hpp"

namespace inlay {
namespace {

using Form = Transfer::Form;

/// Whether its type on the device tells what it is on the host. That of a bound pointer does not.
bool keepsItsType(const Transfer& value) {
  const Record* record = value.type->record;
  return value.form == Form::Bytes || (value.form == Form::Record && record != nullptr &&
                                       !record->is(RecordKind::Owner) && !record->is(RecordKind::Hashed));
}

/// As imported, since binding gives one class several types.
bool mayContain(const Type* whole, const Type* part) {
  whole = whole->withoutArrays();
  part = part->withoutArrays();
  if (whole->record == nullptr) return whole->kind == part->kind && whole->count == part->count;
  const auto isInFields = [&](const Record* record) {
    return std::ranges::any_of(record->fields,
                               [&](const Field* field) { return mayContain(field->type, part); });
  };
  const Record* record = whole->record->origin;
  return (part->record != nullptr && record->derivesFrom(*part->record)) || isInFields(record) ||
         std::ranges::any_of(record->ancestors, isInFields);
}

/// On the host and on the device, which takes the bases in their order.
bool startsWithBase(const Record& whole, const Record& part) {
  if (whole.origin == part.origin) return true;
  for (const Base& base : whole.origin->bases) {
    if (base.isVirtual || base.hostOffset != 0) return false;
    if (startsWithBase(*base.record, part)) return true;
  }
  return false;
}

bool isCompleteObject(const Object& object) {
  const Record* record = wholeOf(object).type->record;
  return object.parent == nullptr && wholeOf(object).form == Form::Record && record != nullptr &&
         record->isPolymorphic;
}

}  // namespace

bool startsWith(const Transfer& whole, const Transfer& part) {
  if (!keepsItsType(whole) && !keepsItsType(part)) return whole.host.size == part.host.size;
  return keepsItsType(whole) && keepsItsType(part) && whole.type->record != nullptr &&
         part.type->record != nullptr && startsWithBase(*whole.type->record, *part.type->record);
}

void noteCompared(HostAccesses& accesses, const Object& left, const Object& right) {
  if (!isUploaded(left) || !isUploaded(right) || left.standsForSet || right.standsForSet) return;
  const Transfer& one = wholeOf(left);
  const Transfer& other = wholeOf(right);
  if (&one == &other || (one.form == Form::Bytes && other.form == Form::Bytes)) return;
  if (isCompleteObject(left) && isCompleteObject(right) &&
      one.type->record->origin != other.type->record->origin)
    return;
  if (startsWith(one, other) || startsWith(other, one))
    return void(accesses.compared.try_emplace({&one, &other}, true));
  if (keepsItsType(one) && keepsItsType(other) && !mayContain(one.type, other.type) &&
      !mayContain(other.type, one.type))
    return;
  accesses.compared[{&one, &other}] = false;
  // A mark covers no memory, so a launch would not find what lies within it.
  accessOf(accesses, one.host.size >= other.host.size ? left : right).isRead = true;
}

}  // namespace inlay
