#pragma once

#include "ast/kernel.hpp"

namespace inlay {

/// Notes where the kernel is meant to differ from the ordinary call. Before inlining, which hides a
/// replacement.
void listSubstitutions(Kernel& kernel);

}  // namespace inlay
