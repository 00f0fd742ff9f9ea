#include "schedule/stop_after_failure.hpp"

#include "analysis/call_graph.hpp"
#include "check/helper_calls.hpp"
#include "ir/walk.hpp"

namespace inlay {
namespace {

void addStops(Program& program, Function& function) {
  forEachExpr(function, [&](Expr*& expr) {
    if (!expr->is(ExprKind::Intrinsic)) return;
    const Intrinsic& called = *expr->function->intrinsic;
    if (called.effect != Effect::Shuffle && threadUseOf(*expr) != ThreadUse::Synchronisation) return;
    const bool isOfWarp = called.effect == Effect::Shuffle || operationSpelled(called.text).isOfWarp;
    const std::string stop = isOfWarp ? "inlay_stop_if_lane_failed" : "inlay_stop_if_failed";
    expr = expr->type->is(TypeKind::Void)
               ? program.comma(expr, callHelper(program, stop, Effect::Stops, expr->type, {}))
               : callHelper(program, "inlay_unless_failed<" + stop + ">", Effect::Stops, expr->type, {expr});
  });
}

}  // namespace

void stopAfterFailure(Program& program, const Kernels& kernels, const CallGraph& calls) {
  if (!calls.canFail()) return;
  std::vector<Function*> failing;
  for (const Kernel& kernel : kernels) {
    std::ranges::copy_if(kernel.functions(), std::back_inserter(failing),
                         [](Function* function) { return CallGraph({function}).canFail(); });
  }
  const CallGraph graph(failing);
  for (Function* function : graph.functions()) addStops(program, *function);
}

}  // namespace inlay
