#pragma once

#include "ir/kernel.hpp"

namespace inlay {

/// Drops the parameters that each kernel of an entry point with phases does not use, and notes them in
/// `omitted`. No pass may add one afterwards.
void omitLoopParameters(Kernel& kernel);

}  // namespace inlay
