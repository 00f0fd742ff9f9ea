#pragma once

#include "analysis/call_graph.hpp"

namespace inlay {

/// Of the functions that the compiler is told to inline, forbids it those that would make too much code or
/// work for it, as objects do that are shared at many levels.
void limitInlineHints(const CallGraph& graph);

}  // namespace inlay
