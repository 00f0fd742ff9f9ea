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

}  // namespace inlay
