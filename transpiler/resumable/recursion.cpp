#include "resumable/recursion.hpp"

#include "inline/split_statements.hpp"
#include "inline/tidy.hpp"
#include "ir/walk.hpp"
#include "resumable/lifetimes.hpp"
#include "resumable/machine.hpp"
#include "resumable/value_parameters.hpp"
#include "support/text.hpp"

namespace inlay {
namespace {

using Cycle = std::vector<Function*>;

std::vector<Cycle> findCycles(const CallGraph& graph) {
  std::vector<Cycle> cycles;
  for (Function* function : graph.functions()) {
    if (!graph.isRecursive(function)) continue;
    const auto own = std::ranges::find_if(
        cycles, [&](const Cycle& cycle) { return graph.shareCycle(cycle[0], function); });
    (own != cycles.end() ? *own : cycles.emplace_back()).push_back(function);
  }
  return cycles;
}

/// How often the cycle calls each of its functions.
std::map<const Function*, std::size_t> callsWithin(const Cycle& cycle) {
  std::map<const Function*, std::size_t> counts;
  for (const Function* function : cycle) counts[function] = 0;
  for (Function* function : cycle) {
    forEachExpr(*function, [&](const Expr* call) {
      if (counts.contains(call->function)) ++counts[call->function];
    });
  }
  return counts;
}

/// Inlines each function that its cycle calls from one place, such as the cases of a switch.
void inlineSingleCalls(Program& program, const Cycle& cycle) {
  std::set<const Function*> single;
  for (const auto& [function, count] : callsWithin(cycle)) {
    if (count == 1) single.insert(function);
  }
  // The last is the one through which the call graph enters.
  if (single.size() == cycle.size()) single.erase(cycle.back());
  Summaries summaries;
  for (Function* function : cycle) {
    if (!single.contains(function) && inlineRepeatedly(program, summaries, *function, [&](const Expr& call) {
          return single.contains(call.function);
        }))
      tidy(program, summaries, *function);
  }
}

/// `return c ? f(a) : f(b);` and `return c && f(a);` become two returns, so that the calls are tail calls.
void separateReturns(Program& program, const Block& body,
                     const std::function<bool(const Expr*)>& isRecursive) {
  forEachStmt(body, [&](Stmt* stmt) {
    Expr* choice = stmt->is(StmtKind::Return) ? stmt->expr : nullptr;
    if (choice == nullptr || (!choice->is(ExprKind::Conditional) && !choice->is(ExprKind::Logical)) ||
        hasTemporary(choice->operand()) ||
        std::none_of(choice->operands.begin() + 1, choice->operands.end(),
                     [&](const Expr* branch) { return anyExpr(branch, isRecursive); }))
      return;
    const auto returning = [&](Expr* value) {
      Stmt* own =
          program.statement(value->is(ExprKind::Fail) ? StmtKind::Expression : StmtKind::Return, value);
      own->location = stmt->location;
      return Block{own};
    };
    stmt->body = returning(choice->op == Operator::Or ? program.boolean(true) : choice->operand(1));
    stmt->orElse = returning(choice->op == Operator::And ? program.boolean(false) : choice->operands.back());
    stmt->kind = StmtKind::If;
    stmt->expr = choice->operand();
  });
}

/// Gives each call within the cycle a statement of its own.
void isolateCalls(Program& program, const CallGraph& graph, Function& function, Diagnostics& diagnostics) {
  const auto isRecursive = [&](const Expr* call) {
    return call->is(ExprKind::Call) && graph.shareCycle(&function, call->function);
  };
  Summaries summaries;
  tidy(program, summaries, function);
  separateReturns(program, function.body, isRecursive);
  Usage usage(function, &summaries);
  splitStatements(
      program, usage, function, [&](const Expr& call) { return isRecursive(&call); }, WantedCalls::Isolated);
  std::set<const Expr*> isolated;
  forEachStmt(function.body, [&](const Stmt* stmt) {
    if (stmt->is(StmtKind::Expression) || stmt->is(StmtKind::Declare) || stmt->is(StmtKind::Return))
      isolated.insert(stmt->expr);
  });
  forEachExpr(function, [&](const Expr* call) {
    if (!isRecursive(call) || isolated.contains(call)) return;
    diagnostics.error(graph.explain({call->location,
                                     "this recursive call of " + quote(call->function->displayName) +
                                         " cannot be separated from the rest of its statement",
                                     {{{}, "store its result in a variable first"}}},
                                    &function));
  });
}

}  // namespace

void prepareRecursion(Program& program, const Kernels& kernels, bool keepsCalls) {
  const CallGraph graph(kernels);
  std::set<const Function*> functions;
  for (Function* function : graph.functions()) {
    if (graph.isRecursive(function) &&
        (keepsCalls ? function->kind == FunctionKind::Constructor : hasImplicitLifetimes(*function)))
      functions.insert(function);
  }
  spellOutLifetimes(program, graph, std::move(functions));
}

void turnRecursionIntoLoops(Program& program, const Kernels& kernels, unsigned limit,
                            Diagnostics& diagnostics) {
  const std::vector<Cycle> wholeCycles = findCycles(CallGraph(kernels));
  if (wholeCycles.empty()) return;
  for (const Cycle& cycle : wholeCycles) inlineSingleCalls(program, cycle);
  passTemporariesByValue(program, CallGraph(kernels));
  const CallGraph before(kernels);
  for (Function* function : before.functions()) {
    if (before.isRecursive(function)) isolateCalls(program, before, *function, diagnostics);
  }
  if (diagnostics.failed()) return;

  const CallGraph graph(kernels);
  const Addresses addresses(graph);
  std::vector<std::pair<Function*, Machine>> machines;
  for (const Cycle& cycle : findCycles(graph)) {
    const auto within = callsWithin(cycle);
    // A cycle that is entered at several functions is there once for each.
    for (Function* entry : cycle) {
      if (graph.callCount(entry) > within.at(entry))
        machines.emplace_back(entry, buildMachine(program, addresses, cycle, *entry, limit));
    }
  }
  std::vector<FrameStack> stacks;
  for (auto& [entry, machine] : machines) {
    entry->parameters = machine.parameters;
    entry->body = machine.body;
    if (machine.stack.frames != nullptr) stacks.push_back(machine.stack);
  }
  // A machine counts its depth from 0 by itself.
  CallGraph(kernels).forEachExpr([](Expr* call) {
    if (call->is(ExprKind::Call)) call->operands.resize(call->function->parameters.size());
  });
  fitStacks(program, kernels, stacks);
  Summaries summaries;
  for (const auto& [entry, machine] : machines) tidy(program, summaries, *entry);
}

}  // namespace inlay
