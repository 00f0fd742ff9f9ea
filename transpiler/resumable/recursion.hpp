#pragma once

#include "ir/kernel.hpp"
#include "ir/program.hpp"

namespace inlay {

/// Inlines a closed set's composites into the switch that they call back, and makes it jump in the place of
/// calling itself. On a GPU a real call saves many registers to memory, and keeps a warp's threads apart
/// until it returns. A cycle that does not qualify stays as it is, with a remark. Needs calls that count
/// their depth.
void turnRecursionIntoLoops(Program& program, Kernels& kernels, unsigned limit, Diagnostics& diagnostics);

}  // namespace inlay
