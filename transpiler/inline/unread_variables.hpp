#pragma once

#include "ir/program.hpp"

namespace inlay {

/// What is left of an expression whose value nobody needs. Null if that is plainly nothing.
Expr* effectsOf(Program& program, Expr* expr);

/// Drops the locals that nothing reads, and the assignments to them and to such `parameters`.
/// False if there was none.
bool dropUnreadVariables(Program& program, Block& body, const std::vector<Variable*>& parameters = {});

}  // namespace inlay
