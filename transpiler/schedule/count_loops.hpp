#pragma once

#include "analysis/call_graph.hpp"

namespace inlay {

/// Finds the loops that are alone in their kernels, and whose counts the runtime can tell from the
/// parameters. Those in two dimensions become Tiled. The counts only guide the grid: a wrong one costs time,
/// and changes no result.
void countLoops(Kernel& kernel, const CallGraph& calls);

}  // namespace inlay
