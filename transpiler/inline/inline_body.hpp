// Puts a copy of one function's body in the place of one call.
#pragma once

#include "analysis/effects.hpp"
#include "ir/program.hpp"

namespace inlay {

/// The call as one expression, or its value if `isLoaded`; null if that is not provably the same.
/// Appends the comments that belong before the statement.
Expr* inlineAsExpression(Program& program, Usage& usage, const Expr& call, bool isLoaded, Block& comments);

/// What becomes of an inlined call's result.
struct Destination {
  bool isDiscarded = false;
  bool isReturned = false;       // by the caller, at once
  Variable* variable = nullptr;  // to be declared with it
};

/// Appends the body to `out`, once `declareParameter` has bound each argument there. Returns the result,
/// or null if `destination` has taken it. Always right, if not always pretty.
Expr* inlineAsStatements(Program& program, const Expr& call, Destination destination, Block& out,
                         const std::function<void(Variable*, std::size_t)>& declareParameter);

/// Moves what follows `if (...) return`, or `goto`, into the other branch, so that the `jump` becomes falling
/// off the end.
void nestAfterJumps(Program& program, Block& block, StmtKind jump, std::size_t depth = 0);

/// It only returns a member of its object, or an element of one.
bool isGetter(const Function& function);

/// Turns `if (c) return a; return b;` into one return, so that calls can become expressions.
void mergeReturns(Program& program, Function& function);

}  // namespace inlay
