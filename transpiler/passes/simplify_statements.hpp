#pragma once

#include "ast/program.hpp"
#include "passes/effects.hpp"

namespace inlay {

/// Removes statements that do nothing, branches that are never taken, and braces and labels that are not
/// needed. True if anything changed.
bool simplifyStatements(Program& program, Usage& usage, Function& function);

}  // namespace inlay
