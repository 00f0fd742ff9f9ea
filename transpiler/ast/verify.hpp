#pragma once

#include "ast/tree.hpp"

namespace inlay {

/// Throws InternalError unless a bound function is well formed: operands have the right types and value
/// categories, variables are in scope, jumps have targets, and no node has two parents.
void verify(const Function& function);

}  // namespace inlay
