#include "schedule/strides.hpp"

#include "analysis/updates.hpp"
#include "ir/evaluate.hpp"
#include "ir/flow.hpp"
#include "ir/walk.hpp"

namespace inlay {
namespace {

constexpr int kMostSteps = 200;  // each constant may name the one before it twice
constexpr Int kLargestOffset = Int{1} << 30;

bool isWide(const Type* type) { return type->is(TypeKind::Integer) && type->count >= 32; }

bool isLoadOf(const Expr* value, const Variable* variable) {
  return value->is(ExprKind::Load) && value->operand()->variable == variable;
}

}  // namespace

bool Stride::hasTermsOf(const Stride& other) const {
  return std::ranges::is_permutation(terms, other.terms, [](const Term& one, const Term& another) {
    return one.isNegated == another.isNegated && isSameExpression(*one.value, *another.value);
  });
}

Strides::Strides(Program& program, Usage& usage, const Stmt& loop)
    : program_(program),
      index_((columnsOf(loop) != nullptr ? *columnsOf(loop) : loop).variable),
      row_(columnsOf(loop) != nullptr ? loop.variable : nullptr),
      changing_(usage.effects(loop).writes) {
  forEachStmt(loop.body, [&](const Stmt* stmt) {
    if (!stmt->is(StmtKind::Declare)) return;
    const Usage::Facts& facts = usage.of(stmt->variable);
    const Type* type = stmt->variable->type;
    changing_.insert(stmt->variable);
    if (!type->isReference() && !facts.isModified && (!facts.escapes || (type->isConst && type->isScalar())))
      values_[stmt->variable] = stmt->expr;
  });
}

Expr* Strides::expanded(const Expr& expr) {
  if (++steps_ > kMostSteps || expr.type->isVolatile) return nullptr;
  if (expr.is(ExprKind::Load)) {
    const Expr& place = *expr.operand();
    const Field* field = place.is(ExprKind::Member) ? place.field : nullptr;
    const auto known = values_.find((field != nullptr ? place.operand() : &place)->variable);
    if (known != values_.end() && field == nullptr) return expanded(*known->second);
    if (known != values_.end() && known->second->is(ExprKind::Aggregate) &&
        field->parent->is(RecordKind::Span))
      return expanded(*known->second->operand(field == field->parent->fields[0] ? 0 : 1));
  }
  switch (expr.kind) {
    case ExprKind::Variable: {
      const bool isSteady =
          expr.variable->type->isReference()
              ? expr.regions.isWithin({Region::Argument}) && expr.variable->storage == Storage::Parameter
              : expr.variable->storage != Storage::Shared;
      if (!isSteady || changing_.contains(expr.variable)) return nullptr;
      break;
    }
    case ExprKind::Binary:
      if ((expr.op == Operator::Divide || expr.op == Operator::Remainder) &&
          constantValue(expr.operand(1)).value_or(0) <= 0)
        return nullptr;
      break;
    case ExprKind::Cast:
      if (expr.cast != CastKind::Convert && expr.cast != CastKind::ToBase && expr.cast != CastKind::Qualify)
        return nullptr;
      break;
    case ExprKind::Literal:
    case ExprKind::Member:
    case ExprKind::Load:
    case ExprKind::Unary:
    case ExprKind::Logical: break;
    default: return nullptr;
  }
  Expr* copy = program_.add(expr);
  for (Expr*& operand : copy->operands) {
    operand = expanded(*operand);
    if (operand == nullptr) return nullptr;
  }
  return copy;
}

bool Strides::add(Expr* value, bool isNegated, Stride& stride, int& indices) const {
  const bool isPointer = value->type->is(TypeKind::Pointer);
  if (const std::optional<Int> constant = isPointer ? std::nullopt : constantValue(value)) {
    stride.constant += isNegated ? -*constant : *constant;
    return *constant > -kLargestOffset && *constant < kLargestOffset;
  }
  if (value->isCast(CastKind::Convert) && isWide(value->type) && isWide(value->operand()->type))
    return add(value->operand(), isNegated, stride, indices);
  const bool isSum =
      value->is(ExprKind::Binary) && (value->op == Operator::Add || value->op == Operator::Subtract);
  if (isSum && (isPointer || (isWide(value->type) && isWide(value->operand()->type)))) {
    return add(value->operand(0), isNegated, stride, indices) &&
           add(value->operand(1), isNegated != (value->op == Operator::Subtract), stride, indices);
  }
  if (isLoadOf(value, index_)) return !isNegated && ++indices == 1;
  if (isPointer) return isSameInLoop(stride.array = value);
  stride.terms.push_back({value, isNegated});
  return !mentions(value, index_);
}

std::optional<Stride> Strides::of(const Expr& place) {
  if (!place.is(ExprKind::Index) || place.operand()->isPlace) return std::nullopt;
  Stride stride;
  int indices = 0;
  for (const Expr* operand : place.operands) {
    steps_ = 0;
    Expr* value = expanded(*operand);
    if (value == nullptr || !add(value, false, stride, indices)) return std::nullopt;
  }
  return indices == 1 ? std::optional(stride) : std::nullopt;
}

bool Strides::isSameInRow(const Expr& value) {
  steps_ = 0;
  const Expr* whole = expanded(value);
  return whole != nullptr && !mentions(whole, index_);
}

bool Strides::isSameInLoop(const Expr* value) const {
  return !mentions(value, index_) && (row_ == nullptr || !mentions(value, row_));
}

}  // namespace inlay
