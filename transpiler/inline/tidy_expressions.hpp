#pragma once

#include "analysis/effects.hpp"
#include "ir/program.hpp"

namespace inlay {

/// Removes the detours that substitution leaves in `root`, such as `*&x`, and folds what the user did not
/// spell. Also brings the types of its nodes up to date. True if its form changed.
bool simplify(Program& program, Usage& usage, Expr*& root);

}  // namespace inlay
