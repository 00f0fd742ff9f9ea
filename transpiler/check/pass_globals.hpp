#pragma once

#include "ir/kernel.hpp"
#include "ir/program.hpp"

namespace inlay {

/// Turns each global that lives on the host into a last argument of the kernels, and of the functions on the
/// way to its uses. Leaves no Host variable in any expression.
void passGlobals(Program& program, Kernels& kernels, Diagnostics& diagnostics);

}  // namespace inlay
