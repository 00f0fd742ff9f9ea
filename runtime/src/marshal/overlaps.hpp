// Finding aliasing that the device would not reproduce.
#pragma once

#include "marshal/placement.hpp"
#include "marshal/snapshot.hpp"

namespace inlay::runtime {

/// Bytes of one kernel's parameter that another kernel changes in the allocation.
struct Mirror {
  std::size_t image;
  std::size_t offset;
  std::size_t size;
};

/// Throws if the kernel writes host bytes that it also holds a separate copy of, or that all threads read
/// outside the parallel loop. The answer does not depend on the device. With `mirrors`, a copy in a parameter
/// is listed there instead.
void rejectOverlaps(const Snapshot& snapshot, const Placement& placement,
                    std::vector<Mirror>* mirrors = nullptr);

/// Whether there is a second way to any memory that the kernel writes.
bool writesSharedMemory(const Snapshot& snapshot);

}  // namespace inlay::runtime
