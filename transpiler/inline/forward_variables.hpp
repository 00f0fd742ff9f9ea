#pragma once

#include "analysis/effects.hpp"
#include "ir/program.hpp"

namespace inlay {

enum class Forwarding : std::uint8_t {
  Statements,
  OneExpression,  // the block is a call's parameters and result, and is only of use if it becomes one
                  // expression
};

/// Replaces the incidental variables of this block by their initialisers, where that changes no result and
/// repeats no work, and drops unused ones. True if anything changed.
bool forwardVariables(Program& program, Usage& usage, Block& block, Forwarding mode);

/// Replaces each closure or small incidental record in this block that is only used member by member with one
/// variable for each member. `usage` is out of date if this returns true.
bool splitRecords(Program& program, Usage& usage, Block& block);

}  // namespace inlay
