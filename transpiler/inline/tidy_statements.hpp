#pragma once

#include "analysis/effects.hpp"
#include "ir/program.hpp"

namespace inlay {

/// Removes statements that do nothing, branches that are never taken, and braces and labels that are not
/// needed. True if anything changed.
bool simplifyStatements(Program& program, Usage& usage, Function& function);

}  // namespace inlay
