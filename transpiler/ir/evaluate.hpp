#pragma once

#include <functional>
#include <optional>

#include "ir/tree.hpp"

namespace inlay {

/// The value of an integer, bool or enum expression that is constant and has no effects.
/// `known` may supply the value of a load or a call.
using KnownValues = std::function<std::optional<Int>(const Expr&)>;
std::optional<Int> constantValue(const Expr* expr, const KnownValues& known = {});

/// A number, integer or floating, that is constantly zero.
bool isConstantZero(const Expr* expr);

/// A division by zero, a shift too far or an index out of bounds that a compiler can see, and warns of.
bool isEvidentlyUndefined(const Expr* expr);

/// The result of a binary operator before it is wrapped to `type`, if it has one.
std::optional<Int> applyOperator(Operator op, Int left, Int right, const Type* type);

/// `value` converted to the integer, bool or enum `type`.
Int wrapTo(const Type* type, Int value);

}  // namespace inlay
