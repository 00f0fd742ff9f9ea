#include "lower/vector_views.hpp"

#include "analysis/call_graph.hpp"
#include "ir/walk.hpp"

namespace inlay {
namespace {

/// The place whose two members are all that `value` consists of, or null.
Expr* vectorIn(const Expr& value) {
  if (!value.is(ExprKind::Aggregate) || value.type->record == nullptr || !value.type->record->isView() ||
      value.operands.size() != 2)
    return nullptr;
  Expr* whole = nullptr;
  for (const std::size_t position : {0, 1}) {
    const Expr* member =
        value.operand(position)->is(ExprKind::Load) ? value.operand(position)->operand() : nullptr;
    if (member == nullptr || !member->is(ExprKind::Member) || !member->field->parent->isView() ||
        member->field != member->field->parent->fields[position] || member->operand()->variable == nullptr ||
        (whole != nullptr && whole->variable != member->operand()->variable))
      return nullptr;
    whole = member->operand();
  }
  return whole;
}

}  // namespace

void copyVectorViews(Program& program, const Kernels& kernels) {
  const CallGraph graph(kernels);
  for (Function* function : graph.functions()) {
    forEachStmt(function->body, [&](Stmt* stmt) {
      Expr* vector =
          stmt->is(StmtKind::Declare) && stmt->variable->isIncidental ? vectorIn(*stmt->expr) : nullptr;
      if (vector == nullptr) return;
      Variable* view = stmt->variable;
      std::vector<Expr*> members;
      std::size_t uses = 0;
      forEachExpr(function->body, [&](Expr* expr) {
        uses += expr->variable == view ? 1 : 0;
        if (expr->is(ExprKind::Member) && expr->operand()->variable == view) members.push_back(expr);
      });
      if (members.size() != uses) return;
      const Record& span = *view->type->record;
      view->type = vector->type->unqualified;
      stmt->expr = program.load(vector);
      for (Expr* member : members) {
        member->field = view->type->record->fields[member->field == span.fields[0] ? 0 : 1];
        member->operand()->type = view->type;
      }
    });
  }
}

}  // namespace inlay
