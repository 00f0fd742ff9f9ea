#pragma once

#include "analysis/call_graph.hpp"
#include "ir/program.hpp"

namespace inlay {

/// Marks a parallel loop as InStep if each iteration runs one inner loop of arithmetic, all equally long. The
/// CPU device then tells its compiler that iterations are independent. GCC would let them share a local that
/// lies in memory, so there must be none.
void stepTogether(Program& program, const Kernel& kernel, const CallGraph& calls);

}  // namespace inlay
