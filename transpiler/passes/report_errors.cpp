#include "passes/report_errors.hpp"

#include "ast/call_graph.hpp"
#include "ast/walk.hpp"

namespace inlay {

void reportErrors(const Kernels& kernels, Diagnostics& diagnostics) {
  const CallGraph graph(kernels);
  // An unusable member or parameter is reported at its first use only.
  std::set<std::pair<std::string, std::string>> causes;
  for (Function* function : graph.functions()) {
    for (const Diagnostic& warning : function->warnings) diagnostics.warning(graph.explain(warning, function));
    const std::function<void(const Expr*)> report = [&](const Expr* expr) {
      if (!expr->is(ExprKind::Error)) return;
      const Diagnostic& problem = *expr->problem;
      const bool hasCause = !problem.notes.empty() && problem.notes[0].location.file != nullptr;
      if (hasCause && !causes.emplace(problem.text, problem.notes[0].location.brief()).second) return;
      diagnostics.error(graph.explain(problem, function));
    };
    forEachExpr(*function, report);
  }
  for (const Variable* constant : graph.constants()) {
    forEachExpr(constant->value, [&](const Expr* expr) {
      if (expr->is(ExprKind::Error)) diagnostics.error(*expr->problem);
    });
  }
}

}  // namespace inlay
