#pragma once

#include "ir/kernel.hpp"
#include "ir/program.hpp"

namespace inlay {

/// Passes a depth round each cycle of calls, and fails the launch beyond `limit`: an overflow of the device's
/// stack would ruin the context. After inlining, which would otherwise have to carry the depth along.
void limitRecursion(Program& program, Kernels& kernels, unsigned limit, Diagnostics& diagnostics);

/// Once no pass will remove another call: tells the runtime and CUDA's compiler of the recursion that is
/// left.
void settleCalls(Kernels& kernels, unsigned limit);

}  // namespace inlay
