#pragma once

#include "ir/kernel.hpp"

namespace inlay {

/// Drops the parameters that the kernel of a phase's loop does not use, and notes them in `omitted`. No pass
/// may add one afterwards.
void omitLoopParameters(Kernel& kernel);

}  // namespace inlay
