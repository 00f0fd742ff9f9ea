#pragma once

#include "analysis/call_graph.hpp"
#include "ir/program.hpp"

namespace inlay {

/// Has a GPU's thread take several neighbouring iterations of each short parallel loop, with one access of up
/// to 16 bytes for each array that the loop steps through. Such loops wait for memory.
void packLoops(Program& program, const Kernels& kernels, const CallGraph& calls);

}  // namespace inlay
