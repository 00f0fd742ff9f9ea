#include "schedule/private_copies.hpp"

#include "analysis/call_graph.hpp"
#include "ir/walk.hpp"

namespace inlay {

void mergePrivateCopies(Program& program, const Kernel& kernel) {
  for (const PrivateCopy& copy : kernel.independence.privateCopies) {
    const CallGraph graph(kernel.functions());
    const auto updates = [&](const Expr* expr) { return expr->function == copy.update; };
    const std::set<const Function*> updating =
        graph.reaching([&](const Function& function) { return anyExpr(function.body, updates); });
    const auto leadsThere = [&](const Expr* expr) {
      return updates(expr) || updating.contains(expr->function);
    };
    const std::function<void(Block&)> surround = [&](Block& block) {
      for (auto position = block.begin(); position != block.end(); ++position) {
        Stmt* stmt = *position;
        if (!stmt->is(StmtKind::ParallelFor)) {
          surround(stmt->body);
          surround(stmt->orElse);
        } else if (anyExpr(stmt->body, leadsThere)) {
          position = block.insert(position, program.evaluate(program.call(copy.clear, {})));
          position = block.insert(position + 2, program.evaluate(program.call(copy.merge, {})));
        }
      }
    };
    for (Function* function : graph.functions()) surround(function->body);
  }
}

}  // namespace inlay
