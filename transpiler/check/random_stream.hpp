#pragma once

#include "ir/kernel.hpp"
#include "ir/program.hpp"

namespace inlay {

/// Leaves the calls that key the random stream only in the kernels that draw from it. In one that every
/// thread runs, keys it on the thread. Needs the loops placed, and the stream still a global.
void keyRandomStreams(Program& program, const Kernels& kernels);

void dropRandomHooks(Function& function);

}  // namespace inlay
