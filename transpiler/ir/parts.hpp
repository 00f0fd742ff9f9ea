#pragma once

#include "ir/clone.hpp"

namespace inlay {

/// The base, member or element of a copy of `place` that this operand of `aggregate` initialises.
inline Expr* partOf(Program& program, const Expr* place, const Expr& aggregate, std::size_t position) {
  Expr* whole = clone(program, place);
  const Record* record = aggregate.type->record;
  if (record == nullptr) return program.index(whole, program.number(position));
  if (aggregate.field != nullptr) return program.member(whole, aggregate.field);
  if (position >= record->bases.size())
    return program.member(whole, record->fields[position - record->bases.size()]);
  return program.cast(CastKind::ToBase, whole, program.typeOf(record->bases[position].record));
}

}  // namespace inlay
