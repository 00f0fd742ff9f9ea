#pragma once

#include <cstdint>
#include <map>

#include "ast/kernel.hpp"
#include "ast/program.hpp"

namespace inlay {

enum class InlineMode : std::uint8_t { Bound, All, None };

struct Verdict {
  bool isInlined = false;
  const char* why = "";
  const char* whyNot = "";  // for a call that stays all the same
};

/// By the callee, and by whether the call is dispatched.
using Verdicts = std::map<std::pair<const Function*, bool>, Verdict>;

/// Inlines the calls that `mode` asks for, callees first, and tidies each function. Also fixes the order of
/// arguments whose effects conflict. Needs constructors lowered. A call that cannot be inlined faithfully
/// stays, with a remark if it went through an interface.
Verdicts inlineCalls(Program& program, const Kernels& kernels, InlineMode mode, Diagnostics& diagnostics);

}  // namespace inlay
