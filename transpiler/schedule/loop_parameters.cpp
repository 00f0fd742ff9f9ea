#include "schedule/loop_parameters.hpp"

#include "ir/walk.hpp"

namespace inlay {

void omitLoopParameters(Kernel& kernel) {
  for (Function* loop : kernel.loops) {
    std::set<const Variable*> used;
    forEachExpr(*loop, [&](const Expr* expr) { used.insert(expr->variable); });
    unsigned long long& omitted = kernel.omitted.emplace_back();
    for (std::size_t i = std::min<std::size_t>(loop->parameters.size(), 64); i-- > 0;) {
      if (used.contains(loop->parameters[i])) continue;
      omitted |= 1ULL << i;
      loop->parameters.erase(loop->parameters.begin() + static_cast<std::ptrdiff_t>(i));
    }
  }
}

}  // namespace inlay
