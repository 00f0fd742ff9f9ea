#include "analysis/unsequenced.hpp"

#include "analysis/call_graph.hpp"
#include "analysis/effects.hpp"
#include "ir/walk.hpp"

namespace inlay {
namespace {

constexpr std::size_t kLargestOperator = 400;  // in nodes; a long chain would take quadratic time

bool leavesOrderOpen(const Expr& expr) {
  if (expr.is(ExprKind::Binary))
    return expr.op != Operator::ShiftLeft && expr.op != Operator::ShiftRight &&
           !isLargerThan(&expr, kLargestOperator);
  return expr.function != nullptr && !expr.runsRightToLeft;
}

/// Such as the line that goes with the heap, which is no argument of the user's.
bool isMark(const Expr& operand) {
  return operand.is(ExprKind::Intrinsic) && operand.function->intrinsic->effect == Effect::Marks;
}

}  // namespace

std::vector<std::string> findUnsequenced(const Kernel& kernel) {
  const CallGraph graph({kernel.function});
  Summaries summaries;
  std::vector<std::string> places;
  for (Function* function : graph.functions()) {
    if (function->isLibrary()) continue;
    Usage usage(*function, &summaries);
    forEachExpr(*function, [&](const Expr* expr) {
      if (expr->operands.size() < 2 || !leavesOrderOpen(*expr)) return;
      // The object of a member function comes first.
      const std::size_t first =
          expr->function != nullptr && expr->function->kind == FunctionKind::Method ? 1 : 0;
      Effects earlier;
      for (std::size_t i = first; i < expr->operands.size(); ++i) {
        if (isMark(*expr->operand(i))) continue;
        const Effects next = usage.effects(expr->operand(i));
        if (earlier.sharesDataWith(next) && std::ranges::count(places, expr->location.brief()) == 0)
          places.push_back(expr->location.brief());
        earlier.add(next);
      }
    });
  }
  return places;
}

}  // namespace inlay
