#include "schedule/inline_hints.hpp"

#include "analysis/call_graph.hpp"
#include "ir/walk.hpp"

namespace inlay {
namespace {

// In nodes.
constexpr std::size_t kMostRepeated = 2000;  // in the further copies of one function
constexpr std::size_t kMostCopied = 400000;  // by a compiler that inlines from the bottom up

}  // namespace

void limitInlineHints(const Kernels& kernels) {
  struct Cost {
    std::size_t size = 0;
    std::size_t copied = 0;
  };
  const CallGraph graph(kernels);
  std::unordered_map<const Function*, Cost> inlined;
  for (Function* function : graph.functions()) {
    if (function->hint != InlineHint::Always) continue;
    Cost cost;
    forEachExpr(*function, [&](const Expr* expr) {
      ++cost.size;
      const auto callee = expr->function != nullptr ? inlined.find(expr->function) : inlined.end();
      if (callee == inlined.end()) return;
      cost.size += callee->second.size;
      cost.copied += callee->second.copied + callee->second.size;
    });
    if (graph.isRecursive(function)) {
      function->hint = InlineHint::None;
    } else if ((graph.callCount(function) - 1) * cost.size > kMostRepeated || cost.copied > kMostCopied) {
      function->hint = InlineHint::Never;
    } else {
      inlined[function] = cost;
    }
  }
}

}  // namespace inlay
