#include "analysis/address_numbers.hpp"

#include "ir/evaluate.hpp"
#include "ir/walk.hpp"

namespace inlay {
namespace {

constexpr Int kLargestAlignment = 4096;

bool keepsOnlyLowBits(const Expr& expr) {
  if (!expr.is(ExprKind::Binary) || (expr.op != Operator::Remainder && expr.op != Operator::BitAnd))
    return false;
  const std::optional<Int> mask = constantValue(expr.operand(1));
  return mask ? *mask >= 0 && *mask <= kLargestAlignment : expr.op == Operator::Remainder;
}

}  // namespace

bool isThreeWay(const Expr& expr) {
  return expr.is(ExprKind::Call) && expr.function->role == Role::ThreeWay &&
         expr.operand()->type->is(TypeKind::Integer);
}

AddressNumbers::AddressNumbers(const Function& function) {
  if (function.initializer != nullptr) visit(function.initializer);
  forEachStmt(function.body, [&](const Stmt* stmt) {
    const bool declaresNumber = stmt->is(StmtKind::Declare) && stmt->variable->type->is(TypeKind::Integer);
    const Expr* pointer = declaresNumber ? pointerIn(stmt->expr) : nullptr;
    if (pointer != nullptr && isOnlyRead(function.body, stmt->variable)) {
      locals_[stmt->variable] = pointer;
      return;
    }
    for (const Expr* root : {stmt->expr, stmt->step}) {
      if (root != nullptr) visit(root);
    }
  });
}

const Expr* AddressNumbers::pointerIn(const Expr* operand) const {
  while (operand->is(ExprKind::Cast) && operand->cast != CastKind::TagOf &&
         operand->type->is(TypeKind::Integer))
    operand = operand->operand();
  if (operand->type->is(TypeKind::Pointer)) return operand;
  const auto local = operand->is(ExprKind::Load) ? locals_.find(operand->operand()->variable) : locals_.end();
  return local != locals_.end() ? local->second : nullptr;
}

const Expr* AddressNumbers::pointerBehind(const Expr* operand) const {
  const bool adds =
      operand->is(ExprKind::Binary) && operand->op == Operator::Add && operand->type->isIntegral();
  return pointerIn(adds && pointerIn(operand->operand(1)) == nullptr ? operand->operand() : operand);
}

void AddressNumbers::visit(const Expr* expr) {
  if (keepsOnlyLowBits(*expr)) return;
  const bool compares = (expr->is(ExprKind::Binary) && isComparison(expr->op)) || isThreeWay(*expr);
  const bool subtracts =
      expr->is(ExprKind::Binary) && expr->op == Operator::Subtract &&
      std::ranges::all_of(expr->operands, [&](const Expr* side) { return pointerIn(side); });
  if (const Expr* pointer = expr->type->is(TypeKind::Integer) ? pointerIn(expr) : nullptr)
    uses.emplace_back(pointer, true);
  for (const Expr* operand : expr->operands) {
    const Expr* pointer =
        (compares || subtracts) && operand->type->is(TypeKind::Integer) ? pointerBehind(operand) : nullptr;
    if (pointer != nullptr) {
      uses.emplace_back(pointer, false);
    } else {
      visit(operand);
    }
  }
}

}  // namespace inlay
