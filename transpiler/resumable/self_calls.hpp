// Replaces a function's calls of itself with jumps.
#pragma once

#include "resumable/find_self_calls.hpp"

namespace inlay {

enum class Jumps : std::uint8_t { None, AtEnd, WithStack };

/// The calls go at most `limit` deep. One that leaves work behind first notes what that work needs in an
/// array. If that would be too large, it gives up and leaves `function` useless.
Jumps jumpForSelfCalls(Program& program, Summaries& summaries, Function& function, const SelfCalls& found,
                       unsigned limit);

}  // namespace inlay
