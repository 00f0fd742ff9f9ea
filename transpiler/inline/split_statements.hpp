#pragma once

#include <functional>

#include "analysis/effects.hpp"
#include "ir/program.hpp"

namespace inlay {

enum class WantedCalls : std::uint8_t {
  Inlined,
  Isolated,  // each is all that its statement evaluates, and is passed no temporary that must outlast its
             // arguments
};

/// Whether every temporary in `expr` can become a local that lives until the statement's end.
bool canLiftTemporaries(const Expr* expr);

/// Inlines each call that `isWanted`, by splitting its statement into several that evaluate everything in
/// C++'s order and under the same conditions. Arguments whose effects conflict are split in the same way,
/// since compilers disagree on their order. A statement whose temporaries would not live as before is left
/// whole.
void splitStatements(Program& program, Usage& usage, Function& function,
                     const std::function<bool(const Expr&)>& isWanted,
                     WantedCalls fate = WantedCalls::Inlined);

/// Likewise, and again for the calls that inlining brings in. False if there was none to inline.
bool inlineRepeatedly(Program& program, Summaries& summaries, Function& function,
                      const std::function<bool(const Expr&)>& isWanted);

}  // namespace inlay
