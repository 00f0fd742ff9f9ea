#pragma once

#include "analysis/call_graph.hpp"
#include "ir/walk.hpp"

namespace inlay {

/// How many nodes code would have if every call in it were inlined, other than those back round a cycle.
class InlinedSizes {
 public:
  explicit InlinedSizes(const CallGraph& graph) {
    for (Function* function : graph.functions()) {
      const std::size_t size = of(*function);
      sizes_[function] = size;
    }
  }

  template <class Tree>
  [[nodiscard]] std::size_t of(Tree&& tree) const {
    constexpr std::size_t kHuge = std::size_t{1} << 40;  // calls that double at each level would overflow
    std::size_t size = 0;
    forEachExpr(tree, [&](const Expr* expr) {
      const auto callee = sizes_.find(expr->function);
      size = std::min(kHuge, size + 1 + (callee != sizes_.end() ? callee->second : 0));
    });
    return size;
  }

  [[nodiscard]] std::size_t ofCall(const Function& callee) const { return sizes_.at(&callee); }

 private:
  std::unordered_map<const Function*, std::size_t> sizes_;
};

/// With its calls inlined, it would have no loop and at most so many `nodes`, of which it leaves the rest.
inline bool fitsStraight(const Block& code, std::size_t& nodes) {
  return !anyStmt(code, std::mem_fn(&Stmt::isLoop)) && !anyExpr(code, [&](const Expr* expr) {
    const bool isLong =
        expr->is(ExprKind::Intrinsic) && operationSpelled(expr->function->intrinsic->text).isLong;
    const std::size_t own = isLong ? 25 : 1;
    if (nodes < own) return true;
    nodes -= own;
    return expr->is(ExprKind::Call) && !fitsStraight(expr->function->body, nodes);
  });
}

inline bool isShortAndStraight(const Block& code, std::size_t nodes) { return fitsStraight(code, nodes); }

}  // namespace inlay
