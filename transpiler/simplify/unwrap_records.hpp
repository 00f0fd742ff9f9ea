#pragma once

#include "ir/kernel.hpp"
#include "ir/program.hpp"

namespace inlay {

/// Merges the layers of a library's class that each hold only the next, as those of std::optional and of
/// Eigen's matrices do. The one that is left gets the outermost's name. No layout changes, so the transfers,
/// which keep the old types, stay true.
void unwrapRecords(Program& program, const Kernels& kernels);

}  // namespace inlay
