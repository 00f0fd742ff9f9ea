#pragma once

#include "analysis/call_graph.hpp"
#include "ir/program.hpp"

namespace inlay {

/// Gives each kernel with a closed set a `__restrict__` parameter, and derives from it the pointers through
/// which it reads the object graph. Only so does CUDA's compiler learn that those loads are read-only. Needs
/// the global pointers marked.
void markReadOnlyGraph(Program& program, Kernels& kernels, const CallGraph& calls);

}  // namespace inlay
