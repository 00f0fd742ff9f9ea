// Questions about spans and their elements.
#pragma once

#include "ir/tree.hpp"

namespace inlay {

/// The span whose member at this position `value` reads, or null.
inline const Variable* spanOf(const Expr* value, std::size_t position) {
  const Expr* member = value->is(ExprKind::Load) ? value->operand() : value;
  const bool isMember = member->is(ExprKind::Member) && member->field->parent->is(RecordKind::Span) &&
                        member->field == member->field->parent->fields[position];
  return isMember ? member->operand()->variable : nullptr;
}

/// The span whose element at `index` is this place, or null.
inline const Variable* spanAt(const Expr* place, const Variable* index) {
  const bool isElement = place->is(ExprKind::Index) && place->operand(1)->is(ExprKind::Load) &&
                         place->operand(1)->operand()->variable == index;
  return isElement ? spanOf(place->operand(0), 0) : nullptr;
}

/// The span whose element at `index` this statement sets with a plain assignment, or null.
inline const Variable* spanSetBy(const Stmt& stmt, const Variable* index) {
  const bool assigns =
      stmt.is(StmtKind::Expression) && stmt.expr->is(ExprKind::Assign) && stmt.expr->op == Operator::None;
  return assigns ? spanAt(stmt.expr->operand(), index) : nullptr;
}

/// The class or function that a member, parameter or global of this type leads to.
inline const Type* targetOf(const Type* type) {
  const auto isContainer = [](const Record* record) {
    return record != nullptr && (record->is(RecordKind::Span) || record->wrapsFirstMember()) &&
           !record->fields.empty();
  };
  while (type->element != nullptr || isContainer(type->record))
    type = type->element != nullptr ? type->element : type->record->fields[0]->type;
  return type;
}

/// A std::function's target and a std::array's elements have the path of their owner.
inline bool lendsPathToMember(const Record& record) {
  return record.is(RecordKind::Holder) || record.is(RecordKind::Array) || record.is(RecordKind::Hashed);
}

}  // namespace inlay
