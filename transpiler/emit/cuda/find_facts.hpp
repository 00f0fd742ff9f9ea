#pragma once

#include "analysis/call_graph.hpp"
#include "emit/cuda/code_facts.hpp"

namespace inlay {

/// Needs names assigned.
CodeFacts findFacts(const Kernel& kernel);

/// In the printed `text`.
std::vector<BarrierLines> findBarriers(const CallGraph& graph, std::string_view text);

}  // namespace inlay
