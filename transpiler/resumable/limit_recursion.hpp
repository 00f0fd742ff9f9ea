#pragma once

#include "ir/kernel.hpp"
#include "ir/program.hpp"

namespace inlay {

/// Passes a depth round each cycle of calls, and fails the launch beyond `limit`: an overflow of the device's
/// stack would ruin the context. After inlining, which would otherwise have to carry the depth along.
void limitRecursion(Program& program, Kernels& kernels, unsigned limit);

/// inlay's own functions only pass the depth on, so that it is the same in every inline mode.
bool countsDepth(const Function& function);

/// Whether a cycle of real calls is left, for which a launch must size the stack.
bool recurses(const Kernel& kernel);

}  // namespace inlay
