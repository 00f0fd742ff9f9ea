#pragma once

#include <functional>

#include "ast/program.hpp"
#include "passes/effects.hpp"

namespace inlay {

/// Inlines each call that `isWanted`, by splitting its statement into several that evaluate everything in
/// C++'s order and under the same conditions. Arguments whose effects conflict are split in the same way,
/// since compilers disagree on their order. A statement whose temporaries would not live as before is left
/// whole.
void splitStatements(Program& program, Usage& usage, Function& function,
                     const std::function<bool(const Expr&)>& isWanted);

}  // namespace inlay
