#pragma once

#include "analysis/call_graph.hpp"

namespace inlay {

/// Asks CUDA's compiler to unroll each short loop whose counter indexes a small local array. An array can
/// stay in registers only if all of its indices are constants.
void unrollLoopsOverArrays(const CallGraph& graph);

}  // namespace inlay
