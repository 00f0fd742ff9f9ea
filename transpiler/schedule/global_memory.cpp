#include "schedule/global_memory.hpp"

#include "analysis/call_graph.hpp"
#include "ir/walk.hpp"

namespace inlay {
namespace {

/// An inlined accessor's node has the regions of all its calls, so the object that it is given may say more.
bool isInGraph(const Expr& place, const std::set<const Variable*>& copies) {
  return place.regions.isWithin({Region::Graph}) || copies.contains(place.variable) ||
         (place.is(ExprKind::Member) && isInGraph(*place.operand(), copies));
}

void markIn(Program& program, Function& function) {
  std::set<const Variable*> copies;  // of what is in the graph
  forEachStmt(function.body, [&](const Stmt* stmt) {
    if (stmt->is(StmtKind::Declare) && stmt->expr->is(ExprKind::Load) &&
        isInGraph(*stmt->expr->operand(), copies))
      copies.insert(stmt->variable);
  });
  forEachExpr(function, [&](Expr* access) {
    if ((!access->is(ExprKind::Index) && !access->is(ExprKind::Deref)) || !access->regions.isGlobalMemory() ||
        (access->type->record != nullptr && access->type->record->is(RecordKind::Set)))
      return;
    Expr*& pointer = access->operands[0];
    if (!pointer->is(ExprKind::Load) || pointer->operand()->is(ExprKind::Variable)) return;
    const Expr& holder = *pointer->operand();
    if (isInGraph(holder, copies) ||
        (access->regions.isWithin({Region::Graph}) && !holder.regions.isWithin({Region::Argument})))
      pointer = program.cast(CastKind::InGlobalMemory, pointer, pointer->type);
  });
}

}  // namespace

void markGlobalPointers(Program& program, const CallGraph& graph) {
  for (Function* function : graph.functions()) {
    if (graph.followsPointers(function)) markIn(program, *function);
  }
}

}  // namespace inlay
