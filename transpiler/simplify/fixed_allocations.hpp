#pragma once

#include "ir/kernel.hpp"
#include "ir/program.hpp"

namespace inlay {

/// Gives a local of its own to each allocation of constant size that happens at most once in its heap's life,
/// and drops the heaps that nothing else uses. Needs the final layouts.
void placeFixedAllocations(Program& program, const Kernels& kernels);

}  // namespace inlay
