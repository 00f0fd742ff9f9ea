#pragma once

#include "ir/kernel.hpp"
#include "ir/program.hpp"

namespace inlay {

struct BoundKernels {
  Kernels kernels;
  /// For each kernel, as binding met them: before it folded any test of one away.
  std::vector<std::set<const Field*>> membersUsed;
  FunctionChoices choices;
};

/// Makes a kernel of each entry point under each variant, importing what it reaches.
///
/// Each function is copied once for each combination of its arguments' classes. Leaves no virtual or indirect
/// call and no open type, and no code under a condition that is constantly false. What cannot be bound is
/// left as an Error node.
BoundKernels bindKernels(Program& program, const Input& input, const AddressedObjects& addressed,
                         Diagnostics& diagnostics);

}  // namespace inlay
