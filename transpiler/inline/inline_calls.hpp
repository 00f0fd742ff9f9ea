#pragma once

#include <cstdint>
#include <map>

#include "analysis/effects.hpp"
#include "ir/kernel.hpp"
#include "ir/program.hpp"

namespace inlay {

enum class InlineMode : std::uint8_t { Bound, All, None };

struct InlineDecision {
  bool isInlined = false;
  const char* why = "";
  const char* whyNot = "";  // for a call that stays all the same
};

/// By the callee, and by whether the call is dispatched.
using InlineDecisions = std::map<std::pair<const Function*, bool>, InlineDecision>;

/// Inlines the calls that `mode` asks for, callees first, and tidies each function. Also fixes the order of
/// arguments whose effects conflict. Needs constructors lowered. A call that cannot be inlined faithfully
/// stays, with a remark if it went through an interface. Fills in `decisions`, if given.
void inlineCalls(Program& program, const Kernels& kernels, InlineMode mode, Diagnostics& diagnostics,
                 InlineDecisions* decisions = nullptr);

using CallTest = std::function<bool(const Expr&)>;

/// The same for one function. Calls that `mayCollapse` become expressions if they can, and then those that
/// `mayExpand` become statements.
void inlineInto(Program& program, Summaries& summaries, Function& function, const CallTest& mayCollapse,
                const CallTest& mayExpand);

}  // namespace inlay
