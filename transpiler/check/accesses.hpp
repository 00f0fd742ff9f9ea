#pragma once

#include "ir/kernel.hpp"

namespace inlay {

struct AccessFindings {
  Parallelism parallelism;     // Phases too if the threads cannot all repeat the code round their one loop
  AddressedObjects addressed;  // if any of these is new, the kernel must be bound again
};

/// Refuses each access whose effect would differ from the ordinary call's. Completes the kernel's transfers
/// with what it reads, writes and indexes. `loops` is what its parallel loops alone ask for.
AccessFindings checkAccesses(Kernel& kernel, Parallelism loops, const Settings& settings,
                             Diagnostics& diagnostics);

}  // namespace inlay
