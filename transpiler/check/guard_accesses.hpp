#pragma once

#include "check/conflicts.hpp"
#include "ir/program.hpp"

namespace inlay {

/// Makes the guards' accesses atomic, or has them stamp what they touch. The functions on the way to one are
/// copied, so that other calls of them stay plain.
void guardAccesses(Program& program, Kernel& kernel, const std::vector<Guard>& guards);

}  // namespace inlay
