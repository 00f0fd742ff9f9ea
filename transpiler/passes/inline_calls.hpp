#pragma once

#include <cstdint>

#include "ast/kernel.hpp"
#include "ast/program.hpp"

namespace inlay {

enum class InlineMode : std::uint8_t { Bound, All, None };

/// Inlines the calls that `mode` asks for, callees first, and tidies each function. Also fixes the order of
/// arguments whose effects conflict. Needs constructors lowered. A call that cannot be inlined faithfully
/// stays, with a remark if it went through an interface.
void inlineCalls(Program& program, const Kernels& kernels, InlineMode mode, Diagnostics& diagnostics);

}  // namespace inlay
