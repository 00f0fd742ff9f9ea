#include "passes/list_substitutions.hpp"

#include "ast/call_graph.hpp"
#include "support/text.hpp"

namespace inlay {

void listSubstitutions(Kernel& kernel) {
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
  kernel.substitutions.assign(found.begin(), found.end());
}

}  // namespace inlay
