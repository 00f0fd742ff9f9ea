#include "ir/temporaries.hpp"

namespace inlay {

bool hasCleanup(const Expr* root) {
  const bool passesValueOn = !root->isPlace && (root->is(ExprKind::Aggregate) ||
                                                root->is(ExprKind::Conditional) || root->is(ExprKind::Comma));
  return std::ranges::any_of(root->operands, [&](const Expr* operand) {
    const bool isDropped = root->is(ExprKind::Comma) && operand == root->operand(0);
    return ((!passesValueOn || isDropped) && !operand->isPlace && !isSimple(operand->type)) ||
           hasCleanup(operand);
  });
}

bool hasTemporary(const Expr* root) {
  return root->is(ExprKind::Temporary) || std::ranges::any_of(root->operands, hasTemporary);
}

bool isInTemporary(const Expr& place) {
  switch (place.kind) {
    case ExprKind::Temporary: return true;
    case ExprKind::Member: return isInTemporary(*place.operand());
    case ExprKind::Cast:
      return place.isPlace && place.cast == CastKind::ToBase && isInTemporary(*place.operand());
    case ExprKind::Index: return place.operand()->isPlace && isInTemporary(*place.operand());
    case ExprKind::Comma: return isInTemporary(*place.operand(1));
    default: return false;
  }
}

bool needsLvalue(const Expr& expr, std::size_t position) {
  if (!isInTemporary(*expr.operand(position))) return false;
  switch (expr.kind) {
    case ExprKind::AddressOf:
    case ExprKind::Assign:
    case ExprKind::Increment:
    case ExprKind::Conditional: return true;
    case ExprKind::Cast: return expr.cast != CastKind::Convert && expr.cast != CastKind::ToBase;
    case ExprKind::Call:
    case ExprKind::Construct: {
      const Type* type = expr.function->parameters[position]->type;
      return type->is(TypeKind::Reference) && !type->element->withoutArrays()->isConst &&
             (position > 0 || !expr.function->isMemberOperator());
    }
    default: return false;
  }
}

}  // namespace inlay
