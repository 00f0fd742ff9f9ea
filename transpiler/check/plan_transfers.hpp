#pragma once

#include "ir/kernel.hpp"
#include "ir/program.hpp"

namespace inlay {

/// Gives each argument a Transfer that covers the members which the kernel uses. Must run before inlining,
/// which erases the use of an object that only decides a call.
void planTransfers(Program& program, Kernel& kernel, const std::set<const Field*>& membersUsed,
                   const FunctionChoices& choices, const Input& input, Diagnostics& diagnostics);

}  // namespace inlay
