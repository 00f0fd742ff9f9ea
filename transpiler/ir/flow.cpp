#include "ir/flow.hpp"

#include "ir/evaluate.hpp"
#include "ir/walk.hpp"

namespace inlay {
namespace {

bool hasForeignCase(const Block& block) {
  return std::ranges::any_of(block, [](const Stmt* stmt) {
    return stmt->is(StmtKind::Case) ||
           (!stmt->is(StmtKind::Switch) && (hasForeignCase(stmt->body) || hasForeignCase(stmt->orElse)));
  });
}

}  // namespace

bool hasBackwardLabel(const Block& block) {
  return anyStmt(block,
                 [](const Stmt* stmt) { return stmt->is(StmtKind::Label) && stmt->label->mayJumpBack; });
}

bool isJumpTarget(const Stmt& stmt) {
  if (stmt.is(StmtKind::Label) || stmt.is(StmtKind::Case)) return true;
  if (stmt.is(StmtKind::Switch)) return hasBackwardLabel(stmt.body);
  return isJumpTarget(stmt.body) || isJumpTarget(stmt.orElse);
}

// The labels that inlining adds are reached only from within the block that holds them.
bool isJumpTarget(const Block& block) { return hasForeignCase(block) || hasBackwardLabel(block); }

std::vector<Stmt*> ownJumps(const Block& body, StmtKind kind) {
  std::vector<Stmt*> jumps;
  for (Stmt* stmt : body) {
    if (stmt->is(kind)) jumps.push_back(stmt);
    if (stmt->isLoop() || (stmt->is(StmtKind::Switch) && kind == StmtKind::Break)) continue;
    append(jumps, ownJumps(stmt->body, kind));
    append(jumps, ownJumps(stmt->orElse, kind));
  }
  return jumps;
}

bool fallsThrough(const Stmt& stmt) {
  const auto breaks = [&] { return !ownJumps(stmt.body, StmtKind::Break).empty(); };
  switch (stmt.kind) {
    case StmtKind::Goto:
    case StmtKind::Break:
    case StmtKind::Continue:
    case StmtKind::Suspend:
    case StmtKind::Return: return false;
    case StmtKind::Expression: return !stmt.expr->is(ExprKind::Fail);
    case StmtKind::Scope: return fallsThrough(stmt.body);
    case StmtKind::If: return fallsThrough(stmt.orElse) || fallsThrough(stmt.body);
    case StmtKind::Loop: return (stmt.expr != nullptr && constantValue(stmt.expr) != 1) || breaks();
    case StmtKind::Switch:
      return std::ranges::none_of(stmt.body, isDefaultCase) || breaks() || fallsThrough(stmt.body);
    default: return true;
  }
}

bool fallsThrough(const Block& block) {
  bool reached = true;
  for (const Stmt* stmt : block) {
    if (reached || isJumpTarget(*stmt)) reached = fallsThrough(*stmt);
  }
  return reached;
}

std::size_t headerLength(const Block& block, std::size_t position) {
  if (!block[position]->is(StmtKind::Loop)) return 0;
  const auto fits = [&](std::size_t length) {
    const Stmt& stmt = *block[position - length];
    if (!stmt.is(StmtKind::Declare) || !stmt.variable->inLoopHeader) return false;
    // The loop may be an inlined one that has come between the variable and its own loop.
    if (mentions(Block(block.begin() + static_cast<std::ptrdiff_t>(position) + 1, block.end()),
                 stmt.variable))
      return false;
    const Type* type = stmt.variable->type;
    return length == 1 || (type->isArithmetic() && type == block[position - 1]->variable->type);
  };
  std::size_t length = 0;
  while (length < position && fits(length + 1)) ++length;
  return length;
}

bool dropUnreachable(Block& block) {
  Block kept;
  bool reached = true;
  for (auto position = block.begin(); position != block.end(); ++position) {
    Stmt* stmt = *position;
    if (reached || isJumpTarget(*stmt)) {
      reached = fallsThrough(*stmt);
      kept.push_back(stmt);
      continue;
    }
    // What follows a later label may still use a variable, and a comment may be about it.
    const Block later(
        std::find_if(position, block.end(), [](const Stmt* next) { return isJumpTarget(*next); }),
        block.end());
    const bool isKeptComment = isComment(stmt) && (stmt->isTrailing || !later.empty());
    if (isKeptComment || (stmt->is(StmtKind::Declare) && mentions(later, stmt->variable)))
      kept.push_back(stmt);
  }
  const bool changed = kept.size() != block.size();
  block = std::move(kept);
  return changed;
}

}  // namespace inlay
