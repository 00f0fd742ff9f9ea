#include "schedule/inline_hints.hpp"

#include "ir/walk.hpp"

namespace inlay {
namespace {

// In nodes.
constexpr std::size_t kMostRepeated = 2000;       // in the further copies of one function
constexpr std::size_t kMostRepeatedInAll = 6000;  // after which only the next is allowed
constexpr std::size_t kAlwaysRepeated = 40;
constexpr std::size_t kMostCopied = 400000;  // by a compiler that inlines from the bottom up

constexpr std::size_t kMostLongOperations = 100;  // in one function, whose time to compile grows faster

struct Cost {
  std::size_t size = 0;
  std::size_t copied = 0;
  std::size_t longOperations = 0;
};

std::size_t countLongOperations(Function& function) {
  std::size_t count = 0;
  forEachExpr(function, [&](const Expr* expr) {
    count +=
        expr->is(ExprKind::Intrinsic) && operationSpelled(expr->function->intrinsic->text).isLong ? 1 : 0;
  });
  return count;
}

}  // namespace

void limitInlineHints(const CallGraph& graph) {
  if (std::ranges::count(graph.functions(), InlineHint::Always, &Function::hint) == 0) return;
  const bool hasLongOperations = std::ranges::any_of(graph.intrinsics(), [](const Function* function) {
    return operationSpelled(function->intrinsic->text).isLong;
  });
  std::unordered_map<const Function*, Cost> ofCallees;
  std::size_t repeatedInAll = 0;
  for (Function* function : graph.functions()) {
    // The compiler is likely to inline a switch too, and whatever leads to the copies.
    if (graph.callCount(function) == 0 ||
        (function->hint != InlineHint::Always && !function->isDispatcher && !ofCallees.contains(function)))
      continue;
    Cost cost = ofCallees[function];
    cost.size += graph.sizeOf(function);
    if (hasLongOperations) cost.longOperations += countLongOperations(*function);
    const std::size_t repeated = (graph.callCount(function) - 1) * cost.size;
    if (graph.isRecursive(function)) {
      function->hint = InlineHint::None;
    } else if (repeated > (repeatedInAll < kMostRepeatedInAll ? kMostRepeated : kAlwaysRepeated) ||
               cost.copied > kMostCopied || cost.longOperations > kMostLongOperations) {
      function->hint = InlineHint::Never;
    } else {
      repeatedInAll += repeated;
      for (const Function* caller : graph.callersOf(function)) {
        ofCallees[caller].size += cost.size;
        ofCallees[caller].copied += cost.copied + cost.size;
        ofCallees[caller].longOperations += cost.longOperations;
      }
    }
  }
}

}  // namespace inlay
