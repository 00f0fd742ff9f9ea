#pragma once

#include "analysis/points_to.hpp"
#include "ir/program.hpp"

namespace inlay {

/// A variable with room for so many bytes, to be passed along.
Variable* newHeap(Program& program, const char* name, unsigned bytes);

/// Once `users` take a heap as their last parameter: gives each iteration and each kernel one of its own,
/// which the helper `clearer` empties.
void declareHeaps(Program& program, const Kernels& kernels, const std::set<const Function*>& users,
                  const char* clearer);

/// Gives each allocation a heap of this many bytes: that of its iteration, or else that of the kernel.
void passHeaps(Program& program, const Kernels& kernels, unsigned bytes, Diagnostics& diagnostics);

/// Refuses to keep an iteration's memory beyond its end.
void checkAllocations(const PointsTo& pointsTo, const std::set<const Field*>& perThread,
                      Diagnostics& diagnostics);

}  // namespace inlay
