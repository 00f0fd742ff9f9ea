// Gives kernels parameters that a launch can fill.
#pragma once

#include "ast/kernel.hpp"
#include "ast/program.hpp"

namespace inlay {

/// Passes by value what the entry point takes by reference, where that is safe, and stores a returned value
/// through a last parameter. Before inlining, which gains from knowing that these copies never change.
void passByValue(Program& program, Kernel& kernel);

/// Drops the objects that have no state, and sends through memory those that are too large for parameters.
/// After pruning, which decides both.
void finishSignature(Program& program, Kernel& kernel, Diagnostics& diagnostics);

/// Takes the globals that belong in constant memory out of the parameters. After that.
void useConstantMemory(Program& program, Kernels& kernels, Diagnostics& diagnostics);

/// Marks the parameters that CUDA's compiler would otherwise copy to each thread's stack: those that are
/// passed on by reference, pointed to or indexed. Last, since it asks what each kernel does.
void markGridConstants(const Kernel& kernel);

}  // namespace inlay
