#pragma once

#include "ir/kernel.hpp"
#include "ir/program.hpp"

namespace inlay {

/// Moves each static local to the top of the kernels that reach it, and passes it on from there. The device
/// computes its value again, so this refuses an initialiser that has effects or reads what may have changed.
void hoistStaticLocals(Program& program, const Kernels& kernels, Diagnostics& diagnostics);

}  // namespace inlay
