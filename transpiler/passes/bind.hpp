#pragma once

#include "ast/kernel.hpp"
#include "ast/program.hpp"
#include "passes/host_shapes.hpp"

namespace inlay {

/// Makes a kernel of each entry point under each variant, importing what it reaches.
///
/// Each function is copied once for each combination of its arguments' classes. Leaves no virtual or indirect
/// call and no open type, and no code under a condition that is constantly false. What cannot be bound is
/// left as an Error node.
Kernels bindKernels(Program& program, Sources& sources, const OutOfLine& outOfLine, Diagnostics& diagnostics);

}  // namespace inlay
