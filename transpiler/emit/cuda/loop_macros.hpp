// What the .cu defines for its parallel loops. The CPU device defines the macros first, in its own way.
#pragma once

#include <string>
#include <vector>

#include "analysis/call_graph.hpp"

namespace inlay {

std::string macroOf(const Stmt& loop);

std::vector<std::string> defineLoops(const CallGraph& graph);

}  // namespace inlay
