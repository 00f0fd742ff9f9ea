#pragma once

#include "analysis/call_graph.hpp"

namespace inlay {

/// Marks a loop in two dimensions as Tiled if it is alone in its kernel, and the runtime can tell its shape
/// from the kernel's parameters. That shape only guides the grid: a wrong one costs time, and changes no
/// result.
void tileLoops(Kernel& kernel, const CallGraph& calls);

}  // namespace inlay
