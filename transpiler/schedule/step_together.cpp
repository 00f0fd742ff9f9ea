#include "schedule/step_together.hpp"

#include "analysis/call_graph.hpp"
#include "analysis/effects.hpp"
#include "ir/clone.hpp"
#include "ir/evaluate.hpp"
#include "ir/flow.hpp"
#include "ir/walk.hpp"

namespace inlay {
namespace {

constexpr Int kLongestUnrolled = 8;

/// Otherwise GCC would let the lanes share a local. What is declared outside a `loop` they may share.
bool needsOnlyRegisters(Function& function, const Stmt* loop, Summaries& summaries) {
  std::optional<Usage> usage;
  return !anyExpr(loop != nullptr ? loop->body : function.body, [&](const Expr* expr) {
    const Variable* variable = expr->variable;
    if (variable == nullptr) return (!expr->isPlace && holdsArrays(expr->type)) || !isSimple(expr->type);
    if (variable->storage > Storage::Parameter || variable->type->isReference() ||
        (loop != nullptr && !declares(loop->body, variable)))
      return false;
    if (!usage) usage.emplace(function, &summaries);
    return holdsArrays(variable->type) || usage->of(variable).escapes;
  });
}

/// The test with which `for (T k = constant; k < bound; ...)` starts, if no iteration of `parallel` changes
/// the bound.
Expr* entryTest(Program& program, Usage& usage, const Stmt& parallel, std::size_t position) {
  const Stmt& loop = *parallel.body[position];
  const Stmt* counter = position > 0 ? parallel.body[position - 1] : nullptr;
  if (counter == nullptr || !counter->is(StmtKind::Declare) || !constantValue(counter->expr) ||
      loop.expr == nullptr || !isComparison(loop.expr->op) || !mentions(loop.expr, counter->variable))
    return nullptr;
  Expr* test = clone(program, loop.expr);
  forEachExpr(test, [&](Expr*& expr) {
    if (expr->is(ExprKind::Load) && expr->operand()->variable == counter->variable)
      expr = clone(program, counter->expr);
  });
  // It is evaluated even if there is no iteration.
  const auto isUnsafe = [&](const Expr* expr) {
    return expr->function != nullptr || expr->op == Operator::Divide || expr->op == Operator::Remainder ||
           expr->is(ExprKind::Index) || expr->is(ExprKind::Deref) ||
           (expr->variable != nullptr &&
            (expr->variable == parallel.variable || declares(parallel.body, expr->variable)));
  };
  const Effects effects = usage.effects(test);
  if (!effects.isPure() || effects.read != Regions() || anyExpr(test, isUnsafe)) return nullptr;
  if (!constantValue(test)) return test;
  // The compiler unrolls a short loop by itself, and then vectorises what is round it.
  const std::optional<Int> bound = constantValue(loop.expr->operand(1));
  return bound && *bound - constantValue(counter->expr).value_or(0) > kLongestUnrolled ? program.boolean(true)
                                                                                       : nullptr;
}

bool readsElements(const Stmt& loop, const Effects& effects) {
  return effects.read != Regions() || anyExpr(loop.body, [](const Expr* expr) {
           return expr->is(ExprKind::Index) && !constantValue(expr->operand(1));
         });
}

void mark(Program& program, Usage& usage, Stmt& outer) {
  const Stmt& parallel = columnsOf(outer) != nullptr ? *columnsOf(outer) : outer;
  const auto inner = std::ranges::find(parallel.body, StmtKind::Loop, &Stmt::kind);
  std::size_t loops = 0;
  forEachStmt(parallel.body, [&](const Stmt* stmt) { loops += stmt->isLoop() ? 1 : 0; });
  if (inner == parallel.body.end() || loops != 1) return;
  const Effects effects = usage.effects(**inner);
  if (effects.writesMemory || !ownJumps((*inner)->body, StmtKind::Break).empty()) return;
  const auto isOwn = [&](const Variable* variable) { return declares(parallel.body, variable); };
  const Effects all = usage.effects(parallel);
  if (all.mayFail || !std::ranges::all_of(all.writes, isOwn)) return;
  Expr* test = entryTest(program, usage, parallel, inner - parallel.body.begin());
  if (test == nullptr || mentions(test, outer.variable)) return;
  outer.entryTest = test;
  if (&outer == &parallel)
    outer.schedule = readsElements(**inner, effects) ? Schedule::Abreast : Schedule::InStep;
}

}  // namespace

void stepTogether(Program& program, const Kernel& kernel, const CallGraph& calls) {
  if (kernel.threads.isPerThread || kernel.independence.hasAtomics || kernel.independence.grain != 0) return;
  Summaries summaries;
  for (Function* function : kernel.functions()) {
    Block loops;
    forEachStmt(function->body, [&](Stmt* stmt) {
      const bool isOfColumns = !loops.empty() && columnsOf(*loops.back()) == stmt;
      if (stmt->is(StmtKind::ParallelFor) && !isOfColumns && contains(stmt->body, StmtKind::Loop))
        loops.push_back(stmt);
    });
    if (loops.empty()) continue;
    const auto isFit = [&](Function* reached) {
      return reached == function || needsOnlyRegisters(*reached, nullptr, summaries);
    };
    if (!std::ranges::all_of(calls.reachedFrom(function), isFit)) continue;
    Usage usage(*function, &summaries);
    for (Stmt* loop : loops) {
      if (needsOnlyRegisters(*function, loop, summaries)) mark(program, usage, *loop);
    }
  }
}

}  // namespace inlay
