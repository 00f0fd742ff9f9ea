#include "check/atomics.hpp"

#include "analysis/call_graph.hpp"
#include "check/helper_calls.hpp"
#include "ir/walk.hpp"

namespace inlay {
namespace {

bool changes(const Expr* expr) { return expr->is(ExprKind::Assign) || expr->is(ExprKind::Increment); }

/// OpenMP's `x`: the place that is changed and also used, or else the only one that is changed.
Expr* targetOf(Stmt* stmt) {
  std::vector<Expr*> changed;
  forEachExpr(Block{stmt}, [&](const Expr* expr) {
    if (changes(expr)) changed.push_back(expr->operand());
  });
  const auto isUsedToo = [&](const Expr* place) {
    return anyExpr(Block{stmt}, [&](const Expr* expr) {
      return (expr != place && isSameExpression(*expr, *place)) ||
             (changes(expr) && expr->op != Operator::None && expr->operand() == place);
    });
  };
  // In `v = x[k++]++`, operands come before what holds them.
  const auto target = std::ranges::find_if(changed.rbegin(), changed.rend(), isUsedToo);
  return target != changed.rend() ? *target : changed.size() == 1 ? changed[0] : nullptr;
}

/// Runs the statement on a copy of the target, until no other thread has come between.
void retryOnCopy(Program& program, Usage& usage, Stmt& stmt, Expr& target) {
  const Type* type = target.type->unqualified;
  Variable* place =
      program.add(Variable{.name = "target", .type = program.referenceTo(target.type), .inlineDepth = 1});
  Variable* seen = program.add(Variable{.name = "seen", .type = type, .inlineDepth = 1});
  Variable* next = program.add(Variable{.name = "next", .type = type, .inlineDepth = 1});
  Block block = {program.declare(place, program.add(target))};
  Stmt* attempt = program.add(stmt);
  const std::function<void(Expr*&)> rewrite = [&](Expr*& expr) {
    if (isSameExpression(*expr, target)) {
      expr = program.place(next, expr->location);
    } else if (!expr->isPlace && !usage.effects(expr).isPure() &&
               !anyExpr(expr, [&](const Expr* part) { return isSameExpression(*part, target); })) {
      Variable* once = program.incidental("operand", expr->type);
      block.push_back(program.declare(once, std::exchange(expr, program.value(once))));
    } else {
      std::ranges::for_each(expr->operands, rewrite);
    }
  };
  forEachRoot({attempt}, rewrite);
  Expr* isDone =
      callHelper(program, "inlay_swap_if", Effect::Atomic, program.boolType(),
                 {program.place(place, target.location), program.place(seen), program.value(next)});
  append(block, {program.declare(seen, program.value(place, target.location)), program.declare(next),
                 program.statement(StmtKind::DoWhile, program.negation(isDone),
                                   {program.store(program.place(next), program.value(seen)), attempt})});
  stmt = *program.scope(std::move(block));
}

}  // namespace

void lowerAtomicStatements(Program& program, const Kernels& kernels, Diagnostics& diagnostics) {
  const CallGraph graph(kernels);
  Summaries summaries;
  for (Function* function : graph.functions()) {
    forEachStmt(function->body, [&](Stmt* stmt) {
      if (stmt->sharing != Sharing::Atomic) return;
      stmt->sharing = Sharing::Unstated;
      const std::optional<Update> update = matchUpdate(*stmt, *function, summaries);
      if (update && !update->takesNan && update->oldValue == nullptr && update->condition == nullptr) {
        *stmt = *program.evaluate(callAtomic(program, update->combination, update->place,
                                             operandOf(program, *update, update->operand)));
        return;
      }
      Expr* target = targetOf(stmt);
      if (target != nullptr && target->type->isArithmetic() && target->type->count <= 64 &&
          (target->field == nullptr || !target->field->bitWidth)) {
        Usage usage(*function, &summaries);
        return retryOnCopy(program, usage, *stmt, *target);
      }
      diagnostics.error(graph.explain({stmt->location,
                                       "the device has no atomic operation for this statement",
                                       {{{}, "update a number of at most 64 bits"}}},
                                      function));
    });
  }
}

void allowOwnTargets(Program& program, const Kernels& kernels, const std::set<const Expr*>& atomics) {
  if (atomics.empty()) return;
  CallGraph(kernels).forEachExpr([&](Expr* expr) {
    if (!atomics.contains(expr)) return;
    Expr*& target = expr->operands[0];
    Expr* pointer = target->isPlace ? program.addressOf(target) : target;
    pointer = callHelper(program, "inlay_untraced", Effect::Unknown, pointer->type, {pointer});
    target = target->isPlace ? program.deref(pointer) : pointer;
    const Operation* atomic = &operationSpelled(expr->function->intrinsic->text);
    if (atomic->next.empty()) return;  // inlay's own helpers look for themselves
    expr->function = program.add(*expr->function);
    expr->function->intrinsic->text = anywhere(atomic->spelling);
  });
}

}  // namespace inlay
