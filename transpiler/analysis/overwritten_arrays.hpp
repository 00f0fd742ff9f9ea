#pragma once

#include "ir/kernel.hpp"

namespace inlay {

/// The span parameters of which the kernel certainly sets every element, so that a launch need not copy them
/// in unless it reads them. After inlining, which is what makes the loop evident.
std::set<const Transfer*> findOverwrittenArrays(const Kernel& kernel);

}  // namespace inlay
