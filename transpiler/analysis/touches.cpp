#include "analysis/touches.hpp"

namespace inlay {

std::vector<Touch> touchesOf(const Expr& expr) {
  using enum Touch::Kind;
  if (expr.is(ExprKind::Load)) return {{Read, &expr, expr.operand()}};
  if (expr.is(ExprKind::Assign)) return {{expr.op == Operator::None ? Store : Change, &expr, expr.operand()}};
  if (expr.is(ExprKind::Increment) || expr.is(ExprKind::ConstructAt))
    return {{Change, &expr, expr.operand()}};
  std::vector<Touch> touches;
  for (std::size_t i = 0; expr.is(ExprKind::Intrinsic) && i < expr.operands.size(); ++i) {
    const Expr& operand = *expr.operand(i);
    const std::vector<Variable*>& parameters = expr.function->parameters;
    const Type* target = (i < parameters.size() ? parameters[i]->type : operand.type)->element;
    if (target == nullptr || (!operand.isPlace && !operand.type->is(TypeKind::Pointer))) continue;
    const Effect effect = expr.function->intrinsic->effect;
    touches.push_back({target->isConst || effect == Effect::Prints ? Read
                       : effect == Effect::Atomic                  ? Atomic
                                                                   : Change,
                       &expr, &operand});
  }
  return touches;
}

bool takesAddressAsNumber(const Expr& expr) {
  return expr.is(ExprKind::Cast) && expr.cast != CastKind::TagOf && !expr.isPlace &&
         expr.type->is(TypeKind::Integer) && expr.operand()->type->is(TypeKind::Pointer);
}

}  // namespace inlay
