#pragma once

#include "ir/tree.hpp"

namespace inlay {

/// How one node uses the memory that one of its operands is, or points to.
struct Touch {
  enum class Kind : std::uint8_t { Read, Store, Change, Atomic };
  Kind kind;
  const Expr* expr;
  const Expr* place;  // or the pointer

  [[nodiscard]] bool writes() const { return kind != Kind::Read; }
};

std::vector<Touch> touchesOf(const Expr& expr);

/// The type of a place, or of what a pointer leads to. Null for any other value.
inline const Type* targetTypeOf(const Expr& expr) { return expr.isPlace ? expr.type : expr.type->element; }

/// It casts a pointer to an integer.
bool takesAddressAsNumber(const Expr& expr);

}  // namespace inlay
