#include "passes/parallel_loops.hpp"

#include "ast/call_graph.hpp"
#include "ast/clone.hpp"
#include "ast/flow.hpp"
#include "ast/walk.hpp"

namespace inlay {
namespace {

bool hasParallelLoop(Function& function) { return contains(function.body, StmtKind::ParallelFor); }

class Serialiser {
 public:
  Serialiser(Program& program, const CallGraph& graph)
      : program_(program), parallel_(graph.reaching(hasParallelLoop)) {}

  void serialiseInside(const Function& function) {
    forEachStmt(function.body, [&](Stmt* stmt) {
      if (stmt->is(StmtKind::ParallelFor)) forEachExpr(stmt->body, [&](Expr* expr) { redirect(*expr); });
    });
  }

 private:
  void redirect(Expr& call) {
    if (!parallel_.contains(call.function)) return;
    const auto [entry, isNew] = copies_.try_emplace(call.function);
    if (isNew) entry->second = Cloner(program_).clone(*call.function);
    Function& copy = *(call.function = entry->second);
    if (!isNew) return;
    forEachExpr(copy, [&](Expr* expr) { redirect(*expr); });
    forEachStmt(copy.body, [&](Stmt* stmt) {
      if (!stmt->is(StmtKind::ParallelFor)) return;
      Variable* index = stmt->variable;
      index->inLoopHeader = true;
      Stmt* loop = program_.statement(
          StmtKind::Loop, program_.binary(Operator::Less, program_.value(index), stmt->expr), stmt->body);
      loop->step = program_.increment(program_.place(index));
      *stmt = *program_.scope(
          {program_.declare(index, program_.convert(program_.literal(program_.intType(), 0), index->type)),
           loop});
    });
  }

  Program& program_;
  std::set<const Function*> parallel_;
  std::map<const Function*, Function*> copies_;
};

/// Follows the paths through one function, and reports a parallel loop that may not be the first on its path.
class LoopCounter {
 public:
  LoopCounter(const CallGraph& graph, const std::set<const Function*>& parallel, const Function& function,
              Diagnostics& diagnostics)
      : graph_(graph), parallel_(parallel), function_(function), diagnostics_(diagnostics) {}

  void check() {
    repeats_ = hasWrittenLabel(function_.body) ? 1 : 0;
    walk(function_.body, walk(function_.initializer, false));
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
    } else if (repeats_ > 0) {
      report(needsSecondKernel(expr->location, "a parallel_for inside an ordinary loop"));
    } else if (hasRun) {
      report(needsSecondKernel(expr->location, "a parallel_for after another"));
    }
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
};

}  // namespace

Diagnostic needsSecondKernel(Location location, const std::string& what) {
  return {
      location,
      what + " would need a second kernel, which is not supported yet",
      {{{},
        "move it to an entry point of its own; an inlay::Buffer keeps data on the device between launches"}}};
}

void placeParallelLoops(Program& program, Kernels& kernels, Diagnostics& diagnostics) {
  const CallGraph before(kernels);
  Serialiser serialiser(program, before);
  for (const Function* function : before.functions()) serialiser.serialiseInside(*function);

  const CallGraph graph(kernels);
  const std::set<const Function*> parallel = graph.reaching(hasParallelLoop);
  for (const Function* function : graph.functions()) {
    if (!parallel.contains(function)) continue;
    LoopCounter(graph, parallel, *function, diagnostics).check();
    if (function->kind == FunctionKind::Destructor) {
      diagnostics.error(
          graph.explain({function->location, "a parallel_for cannot be in a destructor"}, function));
    }
  }
  for (Kernel& kernel : kernels) kernel.isParallel = parallel.contains(kernel.function);
}

}  // namespace inlay
