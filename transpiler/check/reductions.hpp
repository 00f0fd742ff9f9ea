#pragma once

#include "ir/kernel.hpp"
#include "ir/program.hpp"

namespace inlay {

/// Keeps, of the ways that inlay.hpp has to run each reduction, the fastest that its operation allows.
void groupReductions(Program& program, const Kernels& kernels, Diagnostics& diagnostics);

}  // namespace inlay
