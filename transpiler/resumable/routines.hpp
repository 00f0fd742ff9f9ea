// The functions of a cycle, copied so that they can run in one body.
#pragma once

#include <map>

#include "ir/program.hpp"

namespace inlay {

/// A call within the cycle.
struct Jump {
  Stmt* stmt;
  std::size_t callee;  // a position in `Routines::functions`
  std::vector<std::pair<Variable*, Expr*>>
      changes;  // the registers that it sets, in the order of its arguments

  /// Forgets the values that are passed on in their own register. It must wait until the pinned parameters
  /// have moved to the frame, since their registers are then out of date.
  void dropUnchanged();
};

/// The parameters of all functions live in registers. Parameters that are passed to one another share one, so
/// what every call passes on unchanged is never copied.
struct Routines {
  std::vector<Function*> functions;  // the entry comes first; the parameters of each are all the registers
  std::vector<Jump> jumps;
  std::vector<Variable*> registers;   // a reference that some call changes is a pointer
  std::vector<Variable*> parameters;  // of the machine: the entry's, without the depth
  Variable* depth = nullptr;
  Block start;  // declares the registers that are not among those
};

Routines copyRoutines(Program& program, const std::vector<Function*>& cycle, const Function& entry);

}  // namespace inlay
