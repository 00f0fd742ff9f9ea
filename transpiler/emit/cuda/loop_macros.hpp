// What the .cu defines for its parallel loops. The CPU device defines the macros first, in its own way.
#pragma once

#include <string_view>
#include <vector>

#include "analysis/call_graph.hpp"

namespace inlay {

/// For a loop that is not Packed.
std::string_view macroOf(const Stmt& loop);

struct LoopDefinitions {
  std::vector<std::string> macros;
  std::string_view map;  // needs Span
};

LoopDefinitions defineLoops(const CallGraph& graph);

}  // namespace inlay
