// Replaces a function's calls of itself with jumps.
#pragma once

#include "ast/program.hpp"
#include "passes/effects.hpp"

namespace inlay {

enum class Jumps : std::uint8_t { None, AtEnd, WithStack };

/// `copy` is the function, and calls itself as `original`, at most `limit` deep. A call that leaves work
/// behind first notes what that work needs in an array. All levels then share one set of variables, so it
/// gives up, and leaves `copy` useless, if a pointer may lead to one that is alive during a call.
Jumps jumpForSelfCalls(Program& program, Summaries& summaries, Function& copy, const Function& original,
                       unsigned limit);

}  // namespace inlay
