#include "check/growth.hpp"

#include "analysis/call_graph.hpp"
#include "ir/flow.hpp"
#include "ir/walk.hpp"
#include "support/limits.hpp"
#include "support/text.hpp"

namespace inlay {
namespace {

// Callees come first in a graph, so only a recursive call finds its callee not yet measured.
using Measures = std::unordered_map<const Function*, std::size_t>;

std::size_t depthOf(const Expr* root, std::size_t nesting, Measures& depths) {
  std::size_t deepest = nesting;
  forEachExpr(root, [&](const Expr* expr) {
    forEachCallee(*expr,
                  [&](const Function* callee) { deepest = std::max(deepest, nesting + depths[callee]); });
  });
  return deepest;
}

std::size_t depthOf(const Block& block, std::size_t nesting, Measures& depths) {
  std::size_t deepest = 0;
  for (const Stmt* stmt : block) {
    const std::size_t inner = nesting + (stmt->is(StmtKind::Scope) ? 0 : 1);
    deepest = std::max({deepest, depthOf(stmt->expr, nesting, depths), depthOf(stmt->step, nesting, depths),
                        depthOf(stmt->body, inner, depths), depthOf(stmt->orElse, inner, depths)});
  }
  return deepest;
}

}  // namespace

void checkCallDepth(const Kernels& kernels) {
  const CallGraph graph(kernels);
  Measures depths;
  for (const Function* function : graph.functions()) {
    depths[function] =
        std::max(depthOf(function->initializer, 1, depths), depthOf(function->body, 1, depths));
    if (depths[function] <= limits::kCallDepth) continue;
    throw LimitError(function->location,
                     "the calls from " + quote(function->displayName) + " and the statements round them nest",
                     limits::kCallDepth, "levels deep", "use a loop in place of the chain of calls");
  }
}

void checkGrowthOfPhases(const Kernel& kernel) {
  const CallGraph graph({kernel.function});
  const std::set<const Function*> inlined = graph.reaching(hasParallelLoop);
  Measures sizes;
  std::size_t written = 0;
  for (Function* function : graph.functions()) {
    if (!inlined.contains(function)) continue;
    std::size_t size = 0;
    forEachExpr(*function, [&](const Expr* expr) {
      ++written;
      size += 1 + sizes[expr->function];
    });
    sizes[function] = size;
    if (size <= written + limits::kPhasedNodes) continue;
    throw LimitError(
        function->location,
        "inlining the calls that lead from " + quote(function->displayName) + " to parallel loops would add",
        limits::kPhasedNodes, "operations", "repeat a parallel loop with a 'for', not with more calls");
  }
}

}  // namespace inlay
