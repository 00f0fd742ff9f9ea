#pragma once

#include "ir/kernel.hpp"
#include "ir/program.hpp"

namespace inlay {

/// The members of one kernel, as binding met them: before it folded any test of one away.
struct MembersUsed {
  std::set<const Field*> fields;
  /// For the imported members of which it is known, the imported classes of the objects that they are used
  /// in.
  std::map<const Field*, std::set<const Record*>> owners;
  std::set<std::string> testedForNull;  // the classes and function types of pointers, as bindings name them
};

struct BoundKernels {
  Kernels kernels;
  std::vector<MembersUsed> membersUsed;
  FunctionChoices choices;
};

/// Makes a kernel of each entry point under each variant, importing what it reaches.
///
/// Each function is copied once for each combination of its arguments' classes. Leaves no virtual or indirect
/// call and no open type, and no code under a condition that is constantly false. What cannot be bound is
/// left as an Error node.
BoundKernels bindKernels(Program& program, const BindInput& input, const AddressedObjects& addressed,
                         Diagnostics& diagnostics);

}  // namespace inlay
