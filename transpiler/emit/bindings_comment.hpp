#pragma once

#include "ast/kernel.hpp"

namespace inlay {

/// The lines above a kernel that say what it was made for.
std::string describeBindings(const Kernel& kernel);

}  // namespace inlay
