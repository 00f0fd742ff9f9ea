#include "schedule/grid_constants.hpp"

#include "analysis/effects.hpp"
#include "ir/evaluate.hpp"
#include "ir/walk.hpp"

namespace inlay {

void markGridConstants(const Kernel& kernel) {
  for (Function* function : kernel.functions()) {
    Usage usage(*function, nullptr);
    std::set<const Variable*> indexed;
    forEachExpr(*function, [&](const Expr* expr) {
      if (!expr->is(ExprKind::Index) || constantValue(expr->operand(1))) return;
      while (expr->isPlace &&
             (expr->is(ExprKind::Index) || expr->is(ExprKind::Member) || expr->is(ExprKind::Cast)))
        expr = expr->operand();
      indexed.insert(expr->variable);
    });
    for (Variable* parameter : function->parameters) {
      const Type* type = parameter->type;
      parameter->isGridConstant = type->isConst && type->record != nullptr &&
                                  !type->record->is(RecordKind::Span) &&
                                  (usage.of(parameter).escapes || indexed.contains(parameter));
    }
  }
}

}  // namespace inlay
