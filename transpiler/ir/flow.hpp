// Questions about control flow.
#pragma once

#include "ir/tree.hpp"

namespace inlay {

inline bool isComment(const Stmt* stmt) { return stmt->is(StmtKind::Comment); }
inline bool isDefaultCase(const Stmt* stmt) { return stmt->is(StmtKind::Case) && stmt->expr == nullptr; }

/// The loop over the columns, if this is a parallel loop in two dimensions.
inline const Stmt* columnsOf(const Stmt& loop) {
  return loop.is(StmtKind::ParallelFor) && loop.body.size() == 1 && loop.body[0]->is(StmtKind::ParallelFor)
             ? loop.body[0]
             : nullptr;
}

/// Holds more than comments.
inline bool hasStatements(const Block& block) { return !std::ranges::all_of(block, isComment); }

/// Holds, at any depth, a label to which a jump may go backwards.
bool hasBackwardLabel(const Block& block);

/// False only if control certainly never reaches the end.
bool fallsThrough(const Stmt& stmt);
bool fallsThrough(const Block& block);

/// Holds a label or a case that code outside of it may jump to.
bool isJumpTarget(const Stmt& stmt);
bool isJumpTarget(const Block& block);

/// The Break or Continue statements in `body` that belong to the loop or switch round it.
std::vector<Stmt*> ownJumps(const Block& body, StmtKind kind);

/// How many of the declarations just before `block[position]` are printed in the header of that loop.
std::size_t headerLength(const Block& block, std::size_t position);

/// Removes the statements of this block that follow a jump and that nothing jumps to.
bool dropUnreachable(Block& block);

}  // namespace inlay
