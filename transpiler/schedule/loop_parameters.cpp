#include "schedule/loop_parameters.hpp"

#include "ir/walk.hpp"

namespace inlay {

void omitLoopParameters(Kernel& kernel) {
  if (kernel.loops.empty()) return;
  std::vector<Function*> functions = kernel.loops;
  functions.insert(functions.begin(), kernel.function);
  for (Function* function : functions) {
    std::set<const Variable*> used;
    forEachExpr(*function, [&](const Expr* expr) { used.insert(expr->variable); });
    unsigned long long& omitted = kernel.omitted.emplace_back();
    for (std::size_t i = std::min<std::size_t>(function->parameters.size(), 64); i-- > 0;) {
      if (used.contains(function->parameters[i])) continue;
      omitted |= 1ULL << i;
      function->parameters.erase(function->parameters.begin() + static_cast<std::ptrdiff_t>(i));
    }
  }
}

}  // namespace inlay
