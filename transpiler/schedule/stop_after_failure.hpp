#pragma once

#include "analysis/call_graph.hpp"
#include "ir/program.hpp"

namespace inlay {

/// In a kernel that can fail, ends each thread that comes from a barrier or a shuffle after a failure. It
/// would otherwise use a value that the failed thread never gave it, perhaps as an index.
void stopAfterFailure(Program& program, const Kernels& kernels, const CallGraph& calls);

}  // namespace inlay
