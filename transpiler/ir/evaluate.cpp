#include "ir/evaluate.hpp"

namespace inlay {
namespace {

using Unsigned = __uint128_t;

// The passes ask at each node, which in a long expression would take quadratic time.
constexpr int kDeepestConstant = 256;

std::optional<Int> valueAt(int depth, const Expr* expr, const KnownValues& known);

const Type* representation(const Type* type) {
  return type->is(TypeKind::Enum) ? type->enumeration->underlying : type;
}

std::optional<Int> evaluate(int depth, const Expr& expr, const KnownValues& known) {
  const auto valueOf = [&](const Expr* operand) { return valueAt(depth + 1, operand, known); };
  switch (expr.kind) {
    case ExprKind::Literal: return expr.integer;
    case ExprKind::Zero: return 0;
    case ExprKind::Load: {
      const Variable* variable = expr.operand()->variable;
      if (variable == nullptr || variable->storage != Storage::Constant)
        return known ? known(expr) : std::nullopt;
      return constantValue(variable->value);
    }
    case ExprKind::Call: return known ? known(expr) : std::nullopt;
    case ExprKind::Cast: return expr.cast == CastKind::Convert ? valueOf(expr.operand()) : std::nullopt;
    case ExprKind::Unary:
    case ExprKind::Binary:
    case ExprKind::Logical:
    case ExprKind::Conditional: break;
    default: return std::nullopt;
  }
  // The last operand of a long chain like a + b + c is the quickest to rule out.
  if (expr.is(ExprKind::Binary)) {
    const std::optional<Int> right = valueOf(expr.operand(1));
    const std::optional<Int> left = right ? valueOf(expr.operand(0)) : std::nullopt;
    return left && right ? applyOperator(expr.op, *left, *right, expr.type) : std::nullopt;
  }
  const std::optional<Int> first = valueOf(expr.operand());
  if (!first) return std::nullopt;
  switch (expr.op) {
    case Operator::Plus: return first;
    case Operator::Negate: return -*first;
    case Operator::BitNot: return ~*first;
    case Operator::Not: return *first == 0;
    case Operator::And: return *first != 0 ? valueOf(expr.operand(1)) : first;
    case Operator::Or: return *first != 0 ? first : valueOf(expr.operand(1));
    default: return valueOf(expr.operand(*first != 0 ? 1 : 2));
  }
}

std::optional<Int> valueAt(int depth, const Expr* expr, const KnownValues& known) {
  const Type* type = representation(expr->type);
  if (expr->isPlace || !type->isIntegral() || type->count > 64 || depth > kDeepestConstant)
    return std::nullopt;
  const std::optional<Int> value = evaluate(depth, *expr, known);
  return value ? std::optional(wrapTo(type, *value)) : std::nullopt;
}

}  // namespace

std::optional<Int> applyOperator(Operator op, Int left, Int right, const Type* type) {
  const bool isValidShift = right >= 0 && right < Int{type->count};
  switch (op) {
    case Operator::Add: return left + right;
    case Operator::Subtract: return left - right;
    case Operator::Multiply:
      return static_cast<Int>(static_cast<Unsigned>(left) * static_cast<Unsigned>(right));
    case Operator::Divide: return right == 0 ? std::nullopt : std::optional(left / right);
    case Operator::Remainder: return right == 0 ? std::nullopt : std::optional(left % right);
    case Operator::ShiftLeft: return isValidShift ? std::optional(left << right) : std::nullopt;
    case Operator::ShiftRight: return isValidShift ? std::optional(left >> right) : std::nullopt;
    case Operator::BitAnd: return left & right;
    case Operator::BitOr: return left | right;
    case Operator::BitXor: return left ^ right;
    case Operator::Less: return left < right;
    case Operator::Greater: return left > right;
    case Operator::LessEqual: return left <= right;
    case Operator::GreaterEqual: return left >= right;
    case Operator::Equal: return left == right;
    case Operator::NotEqual: return left != right;
    default: return std::nullopt;
  }
}

Int wrapTo(const Type* type, Int value) {
  type = representation(type);
  if (type->is(TypeKind::Bool)) return value != 0 ? 1 : 0;
  const std::size_t unused = 128 - type->count;
  const Unsigned shifted = static_cast<Unsigned>(value) << unused;
  return type->isSigned ? static_cast<Int>(shifted) >> unused : static_cast<Int>(shifted >> unused);
}

bool isConstantZero(const Expr* expr) {
  if (!expr->type->is(TypeKind::Floating)) return constantValue(expr) == 0;
  if (expr->isCast(CastKind::Convert) || expr->is(ExprKind::Unary)) return isConstantZero(expr->operand());
  return expr->is(ExprKind::Zero) || (expr->is(ExprKind::Literal) && expr->floating == 0);
}

bool isEvidentlyUndefined(const Expr* expr) {
  if (expr->op == Operator::Divide || expr->op == Operator::Remainder)
    return isConstantZero(expr->operand(1));
  const bool isShift = expr->op == Operator::ShiftLeft || expr->op == Operator::ShiftRight;
  if (!isShift && (!expr->is(ExprKind::Index) || !expr->operand()->isPlace)) return false;
  const std::optional<Int> count = constantValue(expr->operand(1));
  const std::size_t limit =
      isShift ? std::max<std::size_t>(expr->type->count, 32) : expr->operand()->type->count;
  return count && (*count < 0 || *count >= Int{limit});
}

std::optional<Int> constantValue(const Expr* expr, const KnownValues& known) {
  return valueAt(0, expr, known);
}

}  // namespace inlay
