#include "analysis/substitutions.hpp"

#include "analysis/call_graph.hpp"
#include "support/text.hpp"

namespace inlay {

std::vector<std::string> listSubstitutions(const Kernel& kernel) {
  std::set<std::string> found;
  CallGraph({kernel.function}).forEachExpr([&](const Expr* expr) {
    const Function* callee = expr->function;
    if (callee == nullptr || callee->location.file == nullptr) return;
    const std::string name = quote(callee->displayName);
    if (callee->isReplaced) {
      found.insert(name + " is replaced by " +
                   quote(callee->origin->body.at(0)->expr->function->displayName));
    } else if (callee->intrinsic && !callee->intrinsic->isInlays &&
               (!callee->intrinsic->isBuiltin || !callee->isLibrary())) {
      found.insert(name + (callee->intrinsic->isSupplied
                               ? " is supplied at launch"
                               : " is the intrinsic " + quote(callee->intrinsic->text)));
    }
  });
  return {found.begin(), found.end()};
}

}  // namespace inlay
