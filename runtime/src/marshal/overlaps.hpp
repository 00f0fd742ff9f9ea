// Finding aliasing that the device would not reproduce.
#pragma once

#include "marshal/placement.hpp"
#include "marshal/snapshot.hpp"

namespace inlay::runtime {

/// Throws if the kernel writes host bytes that it also holds a separate copy of, or that all threads read
/// outside the parallel loop. The answer does not depend on the device.
void rejectOverlaps(const Snapshot& snapshot, const Placement& placement);

}  // namespace inlay::runtime
