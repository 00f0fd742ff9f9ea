#pragma once

#include "ast/kernel.hpp"

namespace inlay {

/// Throws LimitError if inlining could nest too deeply, or an entry point with phases would grow too large.
/// Needs to know which kernels have phases.
void checkGrowth(const Kernels& kernels);

}  // namespace inlay
