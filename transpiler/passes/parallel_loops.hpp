#pragma once

#include "ast/kernel.hpp"
#include "ast/program.hpp"
#include "ast/walk.hpp"

namespace inlay {

/// Makes the parallel loops that run inside another one serial, and gives phases to each kernel that could
/// run more than one of those that are left.
void placeParallelLoops(Program& program, Kernels& kernels, Diagnostics& diagnostics);

inline bool hasParallelLoop(Function& function) { return contains(function.body, StmtKind::ParallelFor); }

}  // namespace inlay
