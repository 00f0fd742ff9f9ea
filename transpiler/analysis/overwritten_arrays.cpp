#include "analysis/overwritten_arrays.hpp"

#include "analysis/effects.hpp"
#include "ir/flow.hpp"
#include "ir/spans.hpp"
#include "ir/walk.hpp"

namespace inlay {
namespace {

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

}  // namespace

std::set<const Transfer*> findOverwrittenArrays(const Kernel& kernel) {
  if (kernel.threads.isPerThread) return {};  // whose threads need not all reach the loop
  std::set<const Transfer*> found;
  Usage usage(*kernel.function, nullptr);
  for (const Stmt* loop : alwaysReached(kernel.function->body)) {
    const Variable* span = loop->is(StmtKind::ParallelFor) ? spanOf(loop->expr, 1) : nullptr;
    const auto argument = std::ranges::find(kernel.arguments, span, &Argument::parameter);
    if (span == nullptr || argument == kernel.arguments.end() || usage.of(span).isModified ||
        usage.of(span).escapes)
      continue;
    const auto setsElement = [&](const Stmt* stmt) { return spanSetBy(*stmt, loop->variable) == span; };
    if (std::ranges::any_of(alwaysReached(loop->body), setsElement)) found.insert(argument->transfer);
  }
  return found;
}

}  // namespace inlay
