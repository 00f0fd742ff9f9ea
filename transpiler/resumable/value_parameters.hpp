#pragma once

#include "analysis/call_graph.hpp"
#include "ir/program.hpp"

namespace inlay {

/// Where a recursive function passes a reference to a local or a temporary of its own, passes a copy instead
/// if nothing could tell. The object then needs no place in a frame.
void passTemporariesByValue(Program& program, const CallGraph& graph);

}  // namespace inlay
