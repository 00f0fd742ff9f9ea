#include "analysis/terms.hpp"

#include <bit>

#include "ir/evaluate.hpp"

namespace inlay {

using enum Term::Kind;

double Term::floating() const { return std::bit_cast<double>(static_cast<std::int64_t>(integer)); }

const Term* Terms::constant(const Type* type, Int value) {
  if (type->is(TypeKind::Floating)) return floating(type, static_cast<double>(value));
  return make({.type = type->unqualified, .integer = value});
}

const Term* Terms::floating(const Type* type, double value) {
  const double rounded = type->count == 32 ? static_cast<float>(value) : value;
  return make({.type = type->unqualified, .integer = std::bit_cast<std::int64_t>(rounded)});
}

const Term* Terms::choice(const Term* condition, const Term* ifSo, const Term* ifNot) {
  if (condition->is(Constant)) return condition->integer != 0 ? ifSo : ifNot;
  if (ifSo == ifNot) return ifSo;
  if (ifSo == truth(true) && ifNot == truth(false)) return condition;
  return make({Choice, ifSo->kind < Given ? ifSo->type : boolean_, {condition, ifSo, ifNot}});
}

const Term* Terms::operation(Operator op, const Term* left, const Term* right, const Type* type) {
  if (isComparison(op)) type = boolean_;
  const bool folds = left->is(Constant) && right->is(Constant) && !left->isFloating() && type->isIntegral();
  const std::optional<Int> exact =
      folds ? applyOperator(op, left->integer, right->integer, type) : std::nullopt;
  return exact ? constant(type, wrapTo(type, *exact))
               : make({Operation, type->unqualified, {left, right}, op});
}

const Term* Terms::converted(const Term* value, const Type* type) {
  if (value->type == type->unqualified) return value;
  if (type->is(TypeKind::Bool)) return operation(Operator::NotEqual, value, constant(value->type, 0), type);
  const bool isToFloating = type->is(TypeKind::Floating);
  if (!value->is(Constant) || (value->isFloating() && !isToFloating))
    return make({Convert, type->unqualified, {value}});
  if (value->isFloating()) return floating(type, value->floating());
  return constant(type, isToFloating ? value->integer : wrapTo(type, value->integer));
}

const Term* Terms::isNan(const Term* value) { return operation(Operator::NotEqual, value, value, boolean_); }

}  // namespace inlay
