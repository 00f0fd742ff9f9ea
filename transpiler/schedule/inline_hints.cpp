#include "schedule/inline_hints.hpp"

namespace inlay {
namespace {

// In nodes.
constexpr std::size_t kMostRepeated = 2000;  // in the further copies of one function
constexpr std::size_t kMostCopied = 400000;  // by a compiler that inlines from the bottom up

}  // namespace

void limitInlineHints(const CallGraph& graph) {
  struct Cost {
    std::size_t size = 0;
    std::size_t copied = 0;
  };
  std::unordered_map<const Function*, Cost> ofCallees;
  for (Function* function : graph.functions()) {
    // The compiler is likely to inline a function that only chooses among such copies too.
    if (function->hint != InlineHint::Always && !ofCallees.contains(function)) continue;
    Cost cost = ofCallees[function];
    cost.size += graph.sizeOf(function);
    if (graph.isRecursive(function)) {
      function->hint = InlineHint::None;
    } else if (graph.callCount(function) != 0 &&
               ((graph.callCount(function) - 1) * cost.size > kMostRepeated || cost.copied > kMostCopied)) {
      function->hint = InlineHint::Never;
    } else {
      for (const Function* caller : graph.callersOf(function)) {
        ofCallees[caller].size += cost.size;
        ofCallees[caller].copied += cost.copied + cost.size;
      }
    }
  }
}

}  // namespace inlay
