// One cycle of calls as one function: a state machine with a stack of frames.
#pragma once

#include "analysis/addresses.hpp"
#include "resumable/stacks.hpp"

namespace inlay {

struct Machine {
  std::vector<Variable*> parameters;
  Block body;
  FrameStack stack;  // has no frames if all calls are tail calls
};

/// What can take the place of `entry`, which is one of `cycle`. Each call within the cycle must be a
/// statement of its own. Works on copies of the functions.
Machine buildMachine(Program& program, const Addresses& addresses, const std::vector<Function*>& cycle,
                     const Function& entry, unsigned limit);

}  // namespace inlay
