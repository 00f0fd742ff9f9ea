#include "check/report_errors.hpp"

#include "analysis/call_graph.hpp"
#include "ir/walk.hpp"
#include "support/text.hpp"

namespace inlay {

namespace {

bool pointsTo(const Type* type, const Record* target) {
  type = type->withoutArrays();
  if (type->is(TypeKind::Pointer)) return type->element->record == target;
  return type->record != nullptr && std::ranges::any_of(type->record->fields, [&](const Field* field) {
           return pointsTo(field->type, target);
         });
}

void checkBases(const CallGraph& graph, const Function& constructor, Diagnostics& diagnostics) {
  const Expr& whole = *constructor.initializer;
  for (std::size_t i = 0; whole.is(ExprKind::Aggregate) && i < whole.type->record->bases.size(); ++i) {
    const Expr& base = *whole.operand(i);
    if (!base.is(ExprKind::Construct) || !base.type->record->isPolymorphic) continue;
    const CallGraph reached({base.function});
    for (Function* function : reached.functions()) {
      forEachExpr(*function, [&](const Expr* expr) {
        const Variable* target = expr->is(ExprKind::Assign) ? expr->operand()->variable : nullptr;
        if (!expr->is(ExprKind::Assign) || (target != nullptr && !target->type->isReference()) ||
            !pointsTo(expr->type, base.type->record))
          return;
        diagnostics.error(graph.explain({expr->location,
                                         "a pointer to " + quote(base.type->record->displayName) +
                                             " is stored while " + quote(whole.type->record->displayName) +
                                             " is still being built, so its class is not evident",
                                         {{{}, "store it once the whole object exists"}}},
                                        function));
      });
    }
  }
}

/// The replacement of a member function may call that on another object.
bool callsItself(const Function& replaced) {
  if (replaced.kind != FunctionKind::Method) return true;
  const Function* replacement = nullptr;
  forEachExpr(replaced.body, [&](const Expr* expr) {
    replacement = expr->is(ExprKind::Call) ? expr->function : replacement;
  });
  return replacement != nullptr && anyExpr(replacement->body, [&](const Expr* expr) {
           return expr->is(ExprKind::Call) && expr->function->origin == replaced.origin &&
                  expr->operand()->variable == replacement->parameters[0];
         });
}

}  // namespace

void reportErrors(const Kernels& kernels, Diagnostics& diagnostics) {
  const CallGraph graph(kernels);
  // An unusable member or parameter is reported at its first use only.
  std::set<std::pair<std::string, std::string>> causes;
  for (Function* function : graph.functions()) {
    const std::function<void(const Expr*)> report = [&](const Expr* expr) {
      if (!expr->is(ExprKind::Error)) return;
      const Diagnostic& problem = *expr->problem;
      const bool hasCause = !problem.notes.empty() && problem.notes[0].location.file != nullptr;
      if (hasCause && !causes.emplace(problem.text, problem.notes[0].location.brief()).second) return;
      diagnostics.error(graph.explain(problem, function));
    };
    forEachExpr(*function, report);
    if (function->isReplaced && graph.isRecursive(function) && callsItself(*function)) {
      diagnostics.error(
          function->body.at(0)->location,
          "the replacement of " + quote(function->displayName) + " calls it, and so would call itself",
          "move what both need into a third function");
    }
    if (function->initializer != nullptr) checkBases(graph, *function, diagnostics);
  }
  for (const Variable* constant : graph.constants()) {
    forEachExpr(constant->value, [&](const Expr* expr) {
      if (expr->is(ExprKind::Error)) diagnostics.error(*expr->problem);
    });
  }
}

}  // namespace inlay
