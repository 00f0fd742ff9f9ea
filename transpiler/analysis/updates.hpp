// Statements that combine a place with a value, in a way whose order does not matter.
#pragma once

#include <optional>

#include "analysis/effects.hpp"

namespace inlay {

enum class Combination : std::uint8_t {
  Add,
  And,
  Or,
  Xor,
  Min,   // a NaN in the place stays
  Max,   // likewise
  FMin,  // any number takes the place of a NaN
  FMax,  // likewise
};

/// What a minimum or maximum keeps of +0 and -0, which are equal.
enum class Tie : std::uint8_t { Harmless, KeepsOld, TakesNew };

struct Update {
  Combination combination;
  Expr* place;
  Expr* operand;  // a place or a value; null for 1
  bool subtracts = false;
  bool takesNan = false;  // a NaN as the operand is stored, after which the order does matter
  Tie tie = Tie::Harmless;
  Expr* oldValue = nullptr;   // the `x` in `x = x + a + b`, without which all of the sum is the operand
  Expr* condition = nullptr;  // the `c` in `if (c && e < x) x = e`
};

/// Finds `x += e`, `++x`, `x = x | e`, `x = std::max(x, e)`, `if (e < x) x = e` and the like. The statement
/// does nothing else, so evaluating the operand and then the place once has all of its other effects.
std::optional<Update> matchUpdate(const Stmt& stmt, Function& function, Summaries& summaries);

/// The same, whatever the effects of its parts are.
std::optional<Update> matchFormOfUpdate(const Stmt& stmt);

/// The assignment or increment that a statement may be an update by, or null.
Expr* assignmentIn(const Stmt& stmt);

/// The two are written alike.
bool isSameExpression(const Expr& left, const Expr& right);

}  // namespace inlay
