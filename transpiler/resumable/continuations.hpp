// The last step of the frame builder: the code that runs when a function resumes.
#pragma once

#include "resumable/lasting.hpp"

namespace inlay {

struct Resumption {
  const Suspension* suspension;
  Block leaving;   // runs in the place of its statement
  Block arriving;  // runs first on resuming, and declares what the code after the statement needs
  bool isResumed = true;
};

struct Continuations {
  std::vector<Block> resumed;  // for each resumption, up to where the function returns or is suspended again
  Block declarations;          // to stand before the functions' bodies and all of the above
  bool jumpsIntoBodies = false;
};

/// Makes each statement a Suspend node, and ends each function with a return. A continuation is a copy of the
/// code that follows. Where labels or barriers forbid that, or the copies would be too large, it is a jump
/// into the body, which is always right.
Continuations splitAtSuspensions(Program& program, const std::vector<Function*>& functions,
                                 const std::vector<Resumption>& resumptions);

/// Replaces each Suspend node by its body and what `jump` gives.
void lowerSuspensions(const Block& code, const std::function<Stmt*()>& jump);

/// The labels to which control gets by falling off the end of a block, by `break` and by `continue`.
struct Exits {
  const Label* byFalling = nullptr;
  const Label* byBreak = nullptr;
  const Label* byContinue = nullptr;
};

/// Uses those ways in the place of `goto`.
void replaceGotos(Block& block, Exits exits);

}  // namespace inlay
