#pragma once

#include "ir/kernel.hpp"
#include "ir/program.hpp"

namespace inlay {

/// Removes the parameters, members, empty bases and constructors that nothing uses. Records of plain data
/// keep their members, since the host shares their bytes.
void prune(Program& program, const Kernels& kernels);

}  // namespace inlay
