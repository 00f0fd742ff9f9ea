#pragma once

#include "analysis/points_to.hpp"
#include "ir/kernel.hpp"
#include "ir/program.hpp"

namespace inlay {

/// Makes the parallel loops that run inside another one serial.
void serialiseNestedLoops(Program& program, const Kernels& kernels);

/// Phases if the kernel could run more than one parallel loop. Refuses one under recursion or in a
/// destructor.
Parallelism countParallelLoops(const Kernel& kernel, Diagnostics& diagnostics);

/// For a kernel without a parallel loop: says so, if it loops over an array of the host's.
void remarkOnSerialLoop(const Kernel& kernel, const PointsTo& pointsTo, Diagnostics& diagnostics);

}  // namespace inlay
