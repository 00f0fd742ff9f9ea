#pragma once

#include "analysis/points_to.hpp"

namespace inlay {

struct AccessFindings {
  Parallelism parallelism;  // Phases too if the threads cannot all repeat the code round their one loop
  AddressedObjects addressed = {};  // if any of these is new, the kernel must be bound again
  HostAccesses accesses = {};
  PointsTo pointsTo = {};
  std::map<const Object*, Site, InOrderOfCreation> scratchWrites =
      {};                                 // the first to each of the host's `per_thread` members
  std::set<const Expr*> ownAtomics = {};  // whose pointer may lead to a thread's own variable
  Refs sharedLocals = {};                 // that a parallel loop writes, but that are declared outside it
  // By imported members.
  std::map<const Field*, Site> scratchOutsideLoops = {};
  std::set<const Field*> writtenOutsideLoops = {};
};

using ProposeExtent = std::function<Addition(const Field&)>;

/// Refuses each access whose effect would differ from the ordinary call's. `loops` is what the kernel's
/// parallel loops alone ask for.
AccessFindings checkAccesses(const Kernel& kernel, Parallelism loops, const Settings& settings,
                             const ProposeExtent& proposeExtent, Diagnostics& diagnostics);

}  // namespace inlay
