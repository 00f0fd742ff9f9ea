#pragma once

#include "ir/kernel.hpp"

namespace inlay {

/// Makes each record of plain data lay out as it does on the host, and refuses to copy or reinterpret the
/// bytes of any that does not. Checks the intrinsic types whose size and alignment CUDA fixes.
void checkLayouts(const Kernels& kernels, Diagnostics& diagnostics);

}  // namespace inlay
