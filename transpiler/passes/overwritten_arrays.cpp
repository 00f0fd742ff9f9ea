#include "passes/overwritten_arrays.hpp"

#include "ast/flow.hpp"
#include "ast/walk.hpp"
#include "passes/effects.hpp"

namespace inlay {
namespace {

/// The span variable whose member at this position `value` reads, if it is that.
const Variable* spanOf(const Expr* value, std::size_t position) {
  const Expr* member = value->is(ExprKind::Load) ? value->operand() : value;
  const bool isMember = member->is(ExprKind::Member) && member->field->parent->isSpan &&
                        member->field == member->field->parent->fields[position];
  return isMember ? member->operand()->variable : nullptr;
}

/// The statements of `block` that every run of it gets to, unless it fails.
Block alwaysReached(const Block& block) {
  const auto mayLeave = [](Stmt* stmt) {
    const Block alone = {stmt};
    // A jump that inlining made is taken to stay inside only if its label is inside too.
    const auto leaves = [&](const Stmt* jump) {
      return jump->is(StmtKind::Return) ||
             (jump->is(StmtKind::Goto) && !anyStmt(alone, [&](const Stmt* other) {
                return other->is(StmtKind::Label) && other->label == jump->label;
              }));
    };
    return anyStmt(alone, leaves) || !ownJumps(alone, StmtKind::Continue).empty();
  };
  return {block.begin(), std::ranges::find_if(block, mayLeave)};
}

bool setsElement(const Stmt* stmt, const Variable* span, const Variable* index) {
  if (!stmt->is(StmtKind::Expression) || !stmt->expr->is(ExprKind::Assign) ||
      stmt->expr->op != Operator::None)
    return false;
  const Expr* target = stmt->expr->operand();
  return target->is(ExprKind::Index) && spanOf(target->operand(0), 0) == span &&
         target->operand(1)->is(ExprKind::Load) && target->operand(1)->operand()->variable == index;
}

}  // namespace

void findOverwrittenArrays(const Kernel& kernel) {
  if (kernel.isPerThread) return;  // whose threads need not all reach the loop
  Usage usage(*kernel.function, nullptr);
  for (const Stmt* loop : alwaysReached(kernel.function->body)) {
    const Variable* span = loop->is(StmtKind::ParallelFor) ? spanOf(loop->expr, 1) : nullptr;
    const auto argument = std::ranges::find(kernel.arguments, span, &Argument::parameter);
    if (span == nullptr || argument == kernel.arguments.end() || usage.of(span).isModified ||
        usage.of(span).escapes)
      continue;
    argument->transfer->overwritten |= std::ranges::any_of(
        alwaysReached(loop->body), [&](const Stmt* stmt) { return setsElement(stmt, span, loop->variable); });
  }
}

}  // namespace inlay
