// The core as a program uses it. It names no node, so that the runtime can include it.
#pragma once

#include <string_view>

#include "emit/cuda/code_facts.hpp"
#include "specialise/live_graph.hpp"

namespace inlay {

struct SpecialisedKernel {
  std::string text;
  std::vector<std::string> failures;
  std::vector<BarrierLines> barriers;
  CodeFacts facts;
  bool hasChecks = false;
  /// For each argument in constant memory, its name, or nothing if the kernel no longer reads it.
  std::vector<std::string> constants;

  std::string tableName;  // empty if it has none
  std::vector<std::byte> table;
  bool needsGraph = false;  // in the device's memory

  /// It may compare an address in the graph with one from a later argument.
  bool comparesWithLater = false;
};

/// Runs the stages from `specialise` on, on a stack of its own. `portable` is what a glue::Kernel carries.
/// Throws std::runtime_error.
SpecialisedKernel translateSpecialised(std::string_view portable, const LiveGraph& graph);

}  // namespace inlay
