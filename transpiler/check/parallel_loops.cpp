#include "check/parallel_loops.hpp"

#include <llvm/ADT/STLExtras.h>

#include "analysis/call_graph.hpp"
#include "check/random_stream.hpp"
#include "ir/clone.hpp"
#include "ir/evaluate.hpp"
#include "ir/flow.hpp"
#include "ir/walk.hpp"
#include "support/text.hpp"

namespace inlay {
namespace {

/// Keeps the branch that is meant for inside a parallel loop, or the other.
void decideNesting(Program& program, Function& function, bool isNested) {
  const auto asks = [](const Expr* expr) {
    return expr->function != nullptr && expr->function->role == Role::IsNested;
  };
  if (!anyExpr(function.body, asks)) return;
  forEachBlock(function.body, [&](Block& block) {
    for (Stmt*& stmt : block) {
      if (!stmt->is(StmtKind::If) || !anyExpr(stmt->expr, asks)) continue;
      stmt = program.scope(asks(stmt->expr) == isNested ? stmt->body : stmt->orElse);
    }
    dropUnreachable(block);
  });
}

void serialise(Program& program, Function& function) {
  decideNesting(program, function, true);
  if (hasParallelLoop(function)) dropRandomHooks(function);
  forEachStmt(function.body, [&](Stmt* stmt) {
    if (!stmt->is(StmtKind::ParallelFor)) return;
    Variable* index = stmt->variable;
    index->inLoopHeader = true;
    Stmt* loop = program.statement(
        StmtKind::Loop, program.binary(Operator::Less, program.value(index), stmt->expr), stmt->body);
    loop->step = program.increment(program.place(index));
    *stmt = *program.scope(
        {program.declare(index, program.convert(program.literal(program.intType(), 0), index->type)), loop});
  });
}

/// Follows the paths through one function, to find a parallel loop that may not be the first on its path.
class LoopCounter {
 public:
  LoopCounter(const CallGraph& graph, const std::set<const Function*>& parallel, const Function& function,
              Diagnostics& diagnostics)
      : graph_(graph), parallel_(parallel), function_(function), diagnostics_(diagnostics) {}

  bool mayRunSeveral() {
    repeats_ = hasBackwardLabel(function_.body) ? 1 : 0;
    walk(function_.body, walk(function_.initializer, false));
    return hasSecond_;
  }

 private:
  // Each takes whether a loop may have run before, and returns whether one may have run after.
  bool walk(const Expr* expr, bool hasRun) {
    if (expr == nullptr) return hasRun;
    if (expr->is(ExprKind::Conditional)) {
      hasRun = walk(expr->operand(0), hasRun);
      const bool inFirst = walk(expr->operand(1), hasRun);
      return walk(expr->operand(2), hasRun) || inFirst;
    }
    for (const Expr* operand : expr->operands) hasRun = walk(operand, hasRun);
    if (!parallel_.contains(expr->function)) return hasRun;
    if (graph_.isRecursive(&function_)) {
      if (!graph_.isRecursive(expr->function))
        report({expr->location, "a parallel_for cannot be under recursion"});
    }
    hasSecond_ |= repeats_ > 0 || hasRun;
    return true;
  }

  bool walk(const Block& block, bool hasRun) {
    const bool atEntry = hasRun;
    bool atBreak = false;
    for (const Stmt* stmt : block) {
      if (stmt->is(StmtKind::Case)) hasRun = hasRun || atEntry;
      hasRun = walk(*stmt, hasRun);
      if (stmt->is(StmtKind::Break)) atBreak = std::exchange(hasRun, false) || atBreak;
      if (stmt->is(StmtKind::Return) || (stmt->is(StmtKind::Expression) && !fallsThrough(*stmt)))
        hasRun = false;
    }
    return hasRun || atBreak;
  }

  bool walk(const Stmt& stmt, bool hasRun) {
    const int repeats = stmt.isLoop() ? 1 : 0;
    repeats_ += repeats;
    hasRun = walk(stmt.step, walk(stmt.expr, hasRun));
    const bool afterBody = walk(stmt.body, hasRun);
    repeats_ -= repeats;
    return (stmt.is(StmtKind::If) ? walk(stmt.orElse, hasRun) : hasRun && !stmt.is(StmtKind::Scope)) ||
           afterBody;
  }

  void report(Diagnostic problem) { diagnostics_.error(graph_.explain(std::move(problem), &function_)); }

  const CallGraph& graph_;
  const std::set<const Function*>& parallel_;
  const Function& function_;
  Diagnostics& diagnostics_;
  int repeats_ = 0;
  bool hasSecond_ = false;
};

/// A loop of OpenMP's or of an algorithm runs in order where one of inlay's own is refused.
void serialiseAdoptedLoops(Program& program, const Kernels& kernels) {
  const CallGraph graph(kernels);
  const std::set<const Function*> parallel = graph.reaching(hasParallelLoop);
  std::set<const Function*> withOwn;
  for (std::size_t known = SIZE_MAX; std::exchange(known, withOwn.size()) != withOwn.size();) {
    const auto callsOwn = [&](const Expr* call) { return withOwn.contains(call->function); };
    for (const Function* function : parallel) {
      if (function->role != Role::Adopted &&
          (hasParallelLoop(*function) || anyExpr(function->body, callsOwn) ||
           anyExpr(function->initializer, callsOwn)))
        withOwn.insert(function);
    }
  }
  std::set<const Function*> adopted;
  std::ranges::set_difference(parallel, withOwn, std::inserter(adopted, adopted.end()));
  Redirector toSerial(program, parallel, [&](Function& copy) { serialise(program, copy); });
  const auto usesThreads = [&](Function* function) {
    bool found = false;
    CallGraph({function}).forEachExpr([&](const Expr* expr) {
      found |= threadUseOf(*expr) != ThreadUse::None;
    });
    return found;
  };
  for (Function* function : graph.functions()) {
    const bool isKernel = std::ranges::count(kernels, function, &Kernel::function) != 0;
    if (!adopted.empty() && (graph.isRecursive(function) || function->kind == FunctionKind::Destructor ||
                             (isKernel && usesThreads(function))))
      forEachExpr(*function, [&](Expr* call) { adopted.contains(call->function) ? toSerial(call) : void(); });
  }
}

}  // namespace

void serialiseNestedLoops(Program& program, const Kernels& kernels) {
  serialiseAdoptedLoops(program, kernels);
  const CallGraph before(kernels);
  Redirector toSerial(program, before.reaching(hasParallelLoop),
                      [&](Function& copy) { serialise(program, copy); });
  for (const Function* function : before.functions()) {
    forEachStmt(function->body, [&](Stmt* stmt) {
      if (stmt->is(StmtKind::ParallelFor)) forEachExpr(stmt->body, toSerial);
    });
  }
  for (Function* function : before.functions()) decideNesting(program, *function, false);
}

void remarkOnSerialLoop(const Kernel& kernel, const PointsTo& pointsTo, Diagnostics& diagnostics) {
  for (const Context& context : pointsTo.contexts) {
    if (anyStmt(context.function->body, [](const Stmt* stmt) { return stmt->sharing == Sharing::Declined; }))
      return;
  }
  for (const Context& context : pointsTo.contexts) {
    const auto isElement = [&](const Expr* place) {
      return place->isPlace && std::ranges::any_of(context.objectsOf(*place), [](const Object* object) {
               return object->upload != nullptr && object->parent == nullptr && object->isIndexed;
             });
    };
    // The user has no loop to change in what compares or measures text.
    if (context.function->isLibrary() &&
        llvm::is_contained({"memcmp", "memchr", "strcmp", "strchr", "strlen"},
                           context.function->origin->name))
      continue;
    const Stmt* loop = nullptr;
    forEachStmt(context.function->body, [&](const Stmt* stmt) {
      const bool isShort =
          stmt->expr != nullptr && stmt->expr->is(ExprKind::Binary) && constantValue(stmt->expr->operand(1));
      if (loop == nullptr && stmt->isLoop() && !isShort && anyExpr(stmt->body, isElement)) loop = stmt;
    });
    if (loop == nullptr) continue;
    return diagnostics.remark(
        context.explain({loop->location.file != nullptr ? loop->location : context.function->location,
                         quote(kernel.entry->displayName) +
                             " has no parallel loop, so one thread runs this loop over an array",
                         {{{},
                           "if its iterations are independent, use '#pragma omp parallel for', "
                           "std::execution::par or inlay::parallel_for"}}}));
  }
}

Parallelism countParallelLoops(const Kernel& kernel, Diagnostics& diagnostics) {
  const CallGraph graph({kernel.function});
  const std::set<const Function*> parallel = graph.reaching(hasParallelLoop);
  const std::set<const Function*> phased = graph.reaching([&](const Function& function) {
    if (!parallel.contains(&function)) return false;
    if (function.kind == FunctionKind::Destructor)
      diagnostics.error(
          graph.explain({function.location, "a parallel_for cannot be in a destructor"}, &function));
    return LoopCounter(graph, parallel, function, diagnostics).mayRunSeveral();
  });
  if (phased.contains(kernel.function)) return Parallelism::Phases;
  return parallel.contains(kernel.function) ? Parallelism::OneLoop : Parallelism::None;
}

}  // namespace inlay
