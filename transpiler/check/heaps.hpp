#pragma once

#include "analysis/points_to.hpp"
#include "ir/program.hpp"

namespace inlay {

/// Gives each allocation a heap of this many bytes: that of its iteration, or else that of the kernel.
void passHeaps(Program& program, const Kernels& kernels, unsigned bytes, Diagnostics& diagnostics);

/// Refuses to keep an iteration's memory beyond its end.
void checkAllocations(const PointsTo& pointsTo, Diagnostics& diagnostics);

}  // namespace inlay
