#pragma once

#include "ir/kernel.hpp"

namespace inlay {

/// Marks the span parameters of which the kernel certainly sets every element, so that a launch need not copy
/// them in unless it reads them. After inlining, which is what makes the loop evident.
void findOverwrittenArrays(const Kernel& kernel);

}  // namespace inlay
