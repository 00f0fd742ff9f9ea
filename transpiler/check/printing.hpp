#pragma once

#include "ir/kernel.hpp"

namespace inlay {

/// Refuses the uses of printf that need its text at once. The host makes that after the kernel has ended.
void checkPrinting(const Kernels& kernels, Diagnostics& diagnostics);

}  // namespace inlay
