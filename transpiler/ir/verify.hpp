#pragma once

#include "ir/tree.hpp"

namespace inlay {

/// In the order in which they run.
enum class Stage : std::uint8_t { Bind, Check, Lower, Inline, Simplify, Resumable, Schedule };

/// Throws InternalError unless a function is well formed: operands have the right types and value categories,
/// variables are in scope, jumps have targets, and no node has two parents. It must also have nothing that
/// `finished` or an earlier stage removes, nor a schedule before the stage that chooses them begins.
void verify(const Function& function, Stage finished);

}  // namespace inlay
