// Each of these throws LimitError if inlining could go past a limit.
#pragma once

#include "ir/kernel.hpp"

namespace inlay {

/// Before the checks that follow each chain of calls.
void checkCallDepth(const Kernels& kernels);

/// For a kernel with phases, in which every call on the way to a loop is inlined, however large the callee.
void checkGrowthOfPhases(const Kernel& kernel);

}  // namespace inlay
