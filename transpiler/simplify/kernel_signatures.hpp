// Gives kernels parameters that a launch can fill.
#pragma once

#include "ir/kernel.hpp"
#include "ir/program.hpp"

namespace inlay {

/// Drops the objects that have no state, and sends through memory those that are too large for parameters.
/// After pruning, which decides both.
void finishSignature(Program& program, Kernel& kernel, Diagnostics& diagnostics);

/// Takes the globals that belong in constant memory out of the parameters. After that.
void useConstantMemory(Program& program, Kernels& kernels, Diagnostics& diagnostics);

}  // namespace inlay
