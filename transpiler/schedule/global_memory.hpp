#pragma once

#include "analysis/call_graph.hpp"
#include "ir/program.hpp"

namespace inlay {

/// Marks the pointers that lead from the host's objects to global memory. CUDA's compiler knows that only of
/// a kernel's parameters, and for other pointers its loads must first find out which memory is meant.
void markGlobalPointers(Program& program, const CallGraph& graph);

}  // namespace inlay
