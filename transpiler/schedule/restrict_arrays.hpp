#pragma once

#include "ir/kernel.hpp"
#include "ir/program.hpp"

namespace inlay {

/// Where a parallel loop reads memory after it has written an argument's array, tells CUDA's compiler that
/// the two are apart. A launch in which they are not has the kernel compiled without that. After packLoops.
void restrictArrays(Program& program, Kernels& kernels);

}  // namespace inlay
