#pragma once

#include "specialise/value_table.hpp"

namespace inlay {

/// Makes the one kernel anew for the values that its leading arguments have in `graph`, and takes those out
/// of its signature. Needs a kernel that has been simplified, and changes no layout.
///
/// Pointers, integers and flags are folded. Each function is copied for the objects that it is called on, and
/// loops over a few parts are unrolled. What is over the budget stays data, and each switch on it keeps only
/// the classes that occur there. Floating-point values become entries of the table.
class KernelSpecialiser {
 public:
  KernelSpecialiser(Program& program, Kernels& kernels, const LiveGraph& graph);

  /// Once no pass is left that rewrites the tree.
  FilledTable finish(const CallGraph& calls) { return table_.gather(calls); }

 private:
  Knowledge knowledge_;
  GraphReader reader_;
  ValueTable table_;
};

}  // namespace inlay
