// The operations that the user has made atomic.
#pragma once

#include "ir/kernel.hpp"
#include "ir/program.hpp"

namespace inlay {

/// Makes each statement under `#pragma omp atomic` an atomic operation.
void lowerAtomicStatements(Program& program, const Kernels& kernels, Diagnostics& diagnostics);

/// Has these calls of CUDA's atomics do without one where their pointer leads to a thread's own variable.
void allowOwnTargets(Program& program, const Kernels& kernels, const std::set<const Expr*>& atomics);

}  // namespace inlay
