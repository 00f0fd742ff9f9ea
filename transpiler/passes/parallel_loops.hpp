#pragma once

#include "ast/kernel.hpp"
#include "ast/program.hpp"

namespace inlay {

/// Makes the parallel loops that run inside another one serial, and refuses a kernel that could run more than
/// one of those that are left.
void placeParallelLoops(Program& program, Kernels& kernels, Diagnostics& diagnostics);

/// The refusal of `what`, for which all threads would have to wait for each other.
Diagnostic needsSecondKernel(Location location, const std::string& what);

}  // namespace inlay
