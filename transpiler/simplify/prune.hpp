#pragma once

#include "ir/kernel.hpp"
#include "ir/program.hpp"

namespace inlay {

/// Removes the parameters, members, empty bases and constructors that nothing uses. Records of plain data
/// keep their members, since the host shares their bytes.
/// The `fixed` records stay as they are.
void prune(Program& program, const Kernels& kernels, const std::set<const Record*>& fixed = {});

}  // namespace inlay
