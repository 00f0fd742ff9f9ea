#pragma once

#include <vector>

#include "analysis/call_graph.hpp"

namespace inlay {

/// The types that the kernels need, in an order in which they can be defined.
struct Inventory {
  std::vector<Enum*> enums;
  std::vector<Record*> records;  // each after those that it contains
  bool usesUnknown = false;
};

Inventory takeInventory(const CallGraph& graph);

/// All that a .cu has to define.
struct Reached {
  explicit Reached(const Kernels& all) : kernels(all), graph(all), inventory(takeInventory(graph)) {}

  const Kernels& kernels;
  CallGraph graph;
  Inventory inventory;
};

}  // namespace inlay
