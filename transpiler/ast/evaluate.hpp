#pragma once

#include <optional>

#include "ast/tree.hpp"

namespace inlay {

/// The value of an integer, bool or enum expression that is constant and has no effects.
std::optional<Int> constantValue(const Expr* expr);

/// `value` converted to the integer, bool or enum `type`.
Int wrapTo(const Type* type, Int value);

}  // namespace inlay
