// Questions about temporaries.
#pragma once

#include "ir/tree.hpp"

namespace inlay {

/// Makes a temporary whose destructor or address could tell if it were moved to another statement.
/// The value of `root` itself does not count.
bool hasCleanup(const Expr* root);

/// Is or holds a Temporary node.
bool hasTemporary(const Expr* root);

/// A temporary, or part of one, which C++ takes for an rvalue.
bool isInTemporary(const Expr& place);

/// Whether this operand is in a temporary although C++ wants an lvalue there.
bool needsLvalue(const Expr& expr, std::size_t position);

}  // namespace inlay
