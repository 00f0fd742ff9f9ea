#pragma once

#include "ast/kernel.hpp"
#include "ast/program.hpp"

namespace inlay {

/// Passes a depth round each cycle of calls, and fails the launch beyond `limit`: an overflow of the device's
/// stack would ruin the context. After inlining, which would otherwise have to carry the depth along.
void limitRecursion(Program& program, Kernels& kernels, unsigned limit, Diagnostics& diagnostics);

}  // namespace inlay
