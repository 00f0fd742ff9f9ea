// Questions about the places that lie within a variable.
#pragma once

#include "ir/tree.hpp"

namespace inlay {

/// Selects a base, or a member that shares its bytes with no other.
inline bool selectsOwnPart(const Expr& place) {
  if (place.isCast(CastKind::ToBase)) return place.isPlace;
  return place.is(ExprKind::Member) && !place.field->bitWidth && !place.field->parent->is(RecordKind::Union);
}

/// The variable that such steps start from, or null.
inline Variable* wholeVariableOf(const Expr& place) {
  return selectsOwnPart(place) ? wholeVariableOf(*place.operand()) : place.variable;
}

}  // namespace inlay
