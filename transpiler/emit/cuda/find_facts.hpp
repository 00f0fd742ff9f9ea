#pragma once

#include "analysis/call_graph.hpp"
#include "emit/cuda/code_facts.hpp"

namespace inlay {

/// Needs names assigned. `graph` is that of the kernel's functions.
CodeFacts findFacts(const Kernel& kernel, const CallGraph& graph);

/// In the printed `text`.
std::vector<BarrierLines> findBarriers(const CallGraph& graph, std::string_view text);

}  // namespace inlay
