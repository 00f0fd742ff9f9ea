#include "schedule/global_memory.hpp"

#include "analysis/call_graph.hpp"

namespace inlay {

void markGlobalPointers(Program& program, const Kernels& kernels) {
  CallGraph(kernels).forEachExpr([&](Expr* access) {
    if ((!access->is(ExprKind::Index) && !access->is(ExprKind::Deref)) || !access->regions.isGlobalMemory() ||
        (access->type->record != nullptr && access->type->record->is(RecordKind::Set)))
      return;
    Expr*& pointer = access->operands[0];
    if (!pointer->is(ExprKind::Load) || pointer->operand()->is(ExprKind::Variable)) return;
    const Regions holder = pointer->operand()->regions;
    if (holder.isWithin({Region::Graph}) ||
        (access->regions.isWithin({Region::Graph}) && !holder.isWithin({Region::Argument})))
      pointer = program.cast(CastKind::InGlobalMemory, pointer, pointer->type);
  });
}

}  // namespace inlay
