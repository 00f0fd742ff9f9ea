#include "ast/evaluate.hpp"

namespace inlay {
namespace {

using Unsigned = __uint128_t;

const Type* representation(const Type* type) {
  return type->is(TypeKind::Enum) ? type->enumeration->underlying : type;
}

std::optional<Int> applyBinary(const Expr& expr, Int left, Int right) {
  const bool isValidShift = right >= 0 && right < Int{expr.type->count};
  switch (expr.op) {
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

std::optional<Int> evaluate(const Expr& expr) {
  switch (expr.kind) {
    case ExprKind::Literal: return expr.integer;
    case ExprKind::Zero: return 0;
    case ExprKind::Load: {
      const Variable* variable = expr.operand()->variable;
      if (variable == nullptr || variable->storage != Storage::Constant) return std::nullopt;
      return constantValue(variable->value);
    }
    case ExprKind::Cast: return expr.cast == CastKind::Convert ? constantValue(expr.operand()) : std::nullopt;
    case ExprKind::Unary:
    case ExprKind::Binary:
    case ExprKind::Logical:
    case ExprKind::Conditional: break;
    default: return std::nullopt;
  }
  // The last operand of a long chain like a + b + c is the quickest to rule out.
  if (expr.is(ExprKind::Binary)) {
    const std::optional<Int> right = constantValue(expr.operand(1));
    const std::optional<Int> left = right ? constantValue(expr.operand(0)) : std::nullopt;
    return left && right ? applyBinary(expr, *left, *right) : std::nullopt;
  }
  const std::optional<Int> first = constantValue(expr.operand());
  if (!first) return std::nullopt;
  switch (expr.op) {
    case Operator::Plus: return first;
    case Operator::Negate: return -*first;
    case Operator::BitNot: return ~*first;
    case Operator::Not: return *first == 0;
    case Operator::And: return *first != 0 ? constantValue(expr.operand(1)) : first;
    case Operator::Or: return *first != 0 ? first : constantValue(expr.operand(1));
    default: return constantValue(expr.operand(*first != 0 ? 1 : 2));
  }
}

}  // namespace

Int wrapTo(const Type* type, Int value) {
  type = representation(type);
  if (type->is(TypeKind::Bool)) return value != 0 ? 1 : 0;
  const std::size_t unused = 128 - type->count;
  const Unsigned shifted = static_cast<Unsigned>(value) << unused;
  return type->isSigned ? static_cast<Int>(shifted) >> unused : static_cast<Int>(shifted >> unused);
}

std::optional<Int> constantValue(const Expr* expr) {
  const Type* type = representation(expr->type);
  if (expr->isPlace || !type->isIntegral() || type->count > 64) return std::nullopt;
  const std::optional<Int> value = evaluate(*expr);
  return value ? std::optional(wrapTo(type, *value)) : std::nullopt;
}

}  // namespace inlay
