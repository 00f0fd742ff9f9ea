#include "ir/layout.hpp"

#include <algorithm>
#include "ir/tree.hpp"

namespace inlay {
namespace {

std::size_t roundUp(std::size_t value, std::size_t step) { return (value + step - 1) / step * step; }

bool matchesHost(const Record& record) {
  const Layout layout = layoutOf(record);
  const auto fieldMatches = [&](const Field* field) {
    return !hasState(field->type) ||
           (layout.fieldBits.at(field) == field->hostBitOffset && matchesHost(field->type));
  };
  const auto baseMatches = [&](const Base& base) {
    return layoutOf(*base.record).isEmpty ||
           (layout.baseOffsets.at(base.record) == base.hostOffset && matchesHost(*base.record));
  };
  return layout.size == record.hostSize && std::ranges::all_of(record.fields, fieldMatches) &&
         std::ranges::all_of(record.bases, baseMatches);
}

bool hasState(const Record& record) {
  return record.intrinsic || record.is(RecordKind::Set) ||
         std::ranges::any_of(record.fields, [](const Field* field) { return hasState(field->type); }) ||
         std::ranges::any_of(record.bases, [](const Base& base) { return hasState(*base.record); });
}

}  // namespace

Layout layoutOf(const Type* type) {
  if (type->record != nullptr) return layoutOf(*type->record);
  if (type->is(TypeKind::Enum)) return layoutOf(type->enumeration->underlying);
  if (type->is(TypeKind::Array)) {
    const Layout element = layoutOf(type->element);
    return {.size = element.size * type->count, .alignment = element.alignment, .isPod = element.isPod};
  }
  std::size_t size = type->isArithmetic() ? type->count / 8 : sizeof(void*);
  if (type->is(TypeKind::Selector)) size = sizeof(int);
  if (type->is(TypeKind::Unknown) || type->is(TypeKind::Fixed)) size = 1;
  return {.size = size, .alignment = size};
}

// The Itanium C++ ABI, for what the .cu can contain.
Layout layoutOf(const Record& record) {
  Layout layout;
  layout.isPod = record.bases.empty() && record.constructors.empty() && record.destructor == nullptr &&
                 !record.lendsTailPadding && !record.setsLaterMembers;
  const auto place = [&](std::size_t alignment, std::size_t requested) {
    alignment = std::max(requested, record.packing != 0 ? std::min(alignment, record.packing) : alignment);
    layout.alignment = std::max(layout.alignment, alignment);
    return alignment;
  };
  std::size_t bits = 0;
  for (const Base& base : record.bases) {
    const Layout inner = layoutOf(*base.record);
    const std::size_t alignment = place(inner.alignment, 0);
    const std::size_t offset = layout.baseOffsets[base.record] =
        inner.isEmpty ? 0 : roundUp(bits / 8, alignment);
    if (!inner.isEmpty) bits = (offset + inner.dataSize) * 8;
  }
  std::size_t end = bits;
  for (const Field* field : record.fields) {
    const Layout inner = layoutOf(field->type);
    layout.isPod = layout.isPod && inner.isPod;
    if (record.is(RecordKind::Union)) bits = 0;
    const std::size_t width = field->bitWidth.value_or(inner.size * 8);
    const std::size_t unit =
        8 * (field->name.empty() ? inner.alignment : place(inner.alignment, field->alignment));
    const bool straddles = width == 0 || (record.packing == 0 && bits % unit + width > inner.size * 8);
    if (!field->bitWidth || straddles) bits = roundUp(bits, unit);
    layout.fieldBits[field] = bits;
    bits += width;
    end = std::max(end, bits);
  }
  layout.alignment = std::max(layout.alignment, record.alignment);
  layout.isEmpty = end == 0;
  layout.size = roundUp(std::max<std::size_t>(roundUp(end, 8) / 8, 1), layout.alignment);
  layout.dataSize = layout.isPod ? layout.size : roundUp(end, 8) / 8;
  if (record.intrinsic) {
    layout.size = layout.dataSize = record.hostSize;
    layout.alignment = record.hostAlignment;
  }
  return layout;
}

std::optional<MemberPlace> findMember(const Record& record, const Field& member) {
  const Layout layout = layoutOf(record);
  const auto own = std::ranges::find(record.fields, member.origin, &Field::origin);
  if (own != record.fields.end()) return MemberPlace{*own, layout.fieldBits.at(*own) / 8};
  for (const Base& base : record.bases) {
    if (const std::optional<MemberPlace> inherited = findMember(*base.record, member))
      return MemberPlace{inherited->field, layout.baseOffsets.at(base.record) + inherited->offset};
  }
  return std::nullopt;
}

std::size_t sharedBytesOf(const std::vector<Variable*>& variables) {
  std::size_t bytes = 0;
  for (const Variable* variable : variables) {
    const Layout layout = layoutOf(variable->type);
    if (variable->storage == Storage::Shared)
      bytes = roundUp(bytes, std::max(layout.alignment, variable->alignment)) + layout.size;
  }
  return bytes;
}

bool matchesHost(const Type* type) {
  type = type->withoutArrays();
  if (type->record == nullptr)
    return !type->is(TypeKind::Selector) && !type->is(TypeKind::Opaque) && !type->is(TypeKind::Fixed);
  return matchesHost(*type->record);
}

bool hasState(const Type* type) {
  type = type->withoutArrays();
  return type->record != nullptr
             ? hasState(*type->record)
             : !type->is(TypeKind::Null) && !type->is(TypeKind::Opaque) && !type->is(TypeKind::Fixed);
}

}  // namespace inlay
