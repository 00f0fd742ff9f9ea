#pragma once

#include "ir/kernel.hpp"
#include "ir/program.hpp"

namespace inlay {

/// Makes std::max and std::min of floating-point numbers, or of a braced list of any, calls of a `maximum` or
/// `minimum` that takes two values.
void lowerExtremes(Program& program, const Kernels& kernels);

}  // namespace inlay
