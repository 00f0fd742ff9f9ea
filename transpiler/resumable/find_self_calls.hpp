// Prepares a function for `jumpForSelfCalls`.
#pragma once

#include <optional>

#include "analysis/effects.hpp"
#include "ir/program.hpp"

namespace inlay {

struct SelfCalls {
  Block calls;                      // each is all that its statement evaluates
  std::vector<Variable*> perLevel;  // the parameters that vary, and the locals in scope at a call
};

/// `copy` is the function, and calls itself as `original`. Gives each such call a statement of its own. Empty
/// if that fails, or if the levels cannot share their variables, as when a pointer leads to one during a
/// call.
std::optional<SelfCalls> findSelfCalls(Program& program, Summaries& summaries, Function& copy,
                                       const Function& original);

}  // namespace inlay
