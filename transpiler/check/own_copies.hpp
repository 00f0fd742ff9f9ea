// A `per_thread` member is as a rule part of a kernel's parameter, of which each thread has a copy. Behind a
// pointer, or where two paths may lead to it, the thread copies its object first: once, however it is
// reached.
#pragma once

#include "check/accesses.hpp"
#include "ir/program.hpp"

namespace inlay {

/// Marks what `isCopiedFirst`, and gives it an address. Returns the members for which that cannot be done.
std::set<const Field*> planOwnCopies(const Kernel& kernel, const Refs& entangled,
                                     const std::set<const Field*>& perThread, AccessFindings& found,
                                     Diagnostics& diagnostics);

/// Starts the kernel with the code that makes the copies, and that points the arguments to them.
void makeOwnCopies(Program& program, Kernel& kernel);

}  // namespace inlay
