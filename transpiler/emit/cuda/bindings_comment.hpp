#pragma once

#include "ir/kernel.hpp"

namespace inlay {

/// The class, function, list or constant that this transfer is bound to. Empty if it is not.
std::string boundAt(const Transfer& transfer);

/// The lines above a kernel that say what it was made for.
std::string describeBindings(const Kernel& kernel);

}  // namespace inlay
