// The loops whose number of iterations is known before they start, as OpenMP asks.
#pragma once

#include <optional>

#include "frontend/clang_ast.hpp"

namespace inlay::frontend {

struct CanonicalLoop {
  const clang::ForStmt* source;
  const clang::VarDecl* counter;  // an integer, a pointer or the iterator of a contiguous container
  const clang::Expr* start;
  const clang::Expr* bound;
  const clang::Expr* step = nullptr;  // null for 1
  bool isSubtracted = false;          // the step
  bool goesUp = true;
  bool includesBound = false;
  bool declaresCounter = false;
};

std::optional<CanonicalLoop> asCanonicalLoop(const clang::Stmt* source);

/// That loop and those that are each all of the last one's body, up to `depth`, as long as their bounds do
/// not depend on each other.
std::vector<CanonicalLoop> findNest(const clang::Stmt* source, int depth);

/// Each variable or member that the code uses and that is declared outside it, with its first use.
std::vector<std::pair<const clang::ValueDecl*, const clang::Expr*>> findUses(const clang::Stmt* code);

/// The reduction's operator adds, and the code uses the variable only in `+=`, `-=` and increments.
bool isOnlyAddedTo(const clang::Stmt* code, const clang::ValueDecl* decl, const std::string& reduction);

}  // namespace inlay::frontend
