#pragma once

#include "ast/kernel.hpp"
#include "ast/program.hpp"

namespace inlay {

/// Gives each argument a Transfer that covers the members which the kernel uses. Must run before inlining,
/// which erases the use of an object that only decides a call.
void planTransfers(Program& program, Kernel& kernel, Sources& sources, Diagnostics& diagnostics);

}  // namespace inlay
