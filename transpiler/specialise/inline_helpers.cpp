#include "specialise/inline_helpers.hpp"

#include "analysis/call_graph.hpp"
#include "inline/inline_calls.hpp"
#include "ir/places.hpp"
#include "ir/walk.hpp"
#include "specialise/graph_reader.hpp"

namespace inlay {
namespace {

constexpr std::size_t kLargestHelper = 400;  // in nodes

/// It assigns a pointer or a counter in something that it has by reference, and that has pointers.
bool movesPointers(const Function& function) {
  return anyExpr(function.body, [](const Expr* change) {
    if (!change->is(ExprKind::Assign) && !change->is(ExprKind::Increment)) return false;
    const Variable* whole = wholeVariableOf(*change->operand());
    const Type* type = change->operand()->type;
    return whole != nullptr && whole->storage == Storage::Parameter && whole->type->isReference() &&
           holdsPointers(whole->type->element) &&
           (holdsPointers(type) || (isWholeNumber(type) && !type->is(TypeKind::Bool)));
  });
}

bool mayInline(Function& function) {
  return function.self == nullptr && !function.isDispatcher && !function.isVirtual &&
         isSimple(function.result) && std::ranges::all_of(function.parameters, isSimple, &Variable::type) &&
         sizeOf(function) <= kLargestHelper;
}

}  // namespace

void inlineHelpers(Program& program, Function& kernel) {
  const CallGraph graph({&kernel});
  const std::set<const Function*> reachingSwitch = graph.reaching(std::mem_fn(&Function::isDispatcher));
  std::set<const Function*> helpers;
  const auto callsHelper = [&](const Expr& call) {
    return call.is(ExprKind::Call) && helpers.contains(call.function);
  };
  Summaries summaries;
  // A function joins only after its own calls are done, so inlining ends in a cycle too.
  for (Function* function : graph.functions()) {
    std::set<std::string> details;  // of the library, which need no comment
    bool callsHelpers = false;
    forEachExpr(*function, [&](const Expr* call) {
      if (!callsHelper(*call)) return;
      callsHelpers = true;
      if (function->isLibrary() || !reachingSwitch.contains(call->function))
        details.insert(call->function->displayName);
    });
    if (callsHelpers) {
      inlineInto(program, summaries, *function, callsHelper, callsHelper);
      forEachBlock(function->body, [&](Block& block) {
        std::erase_if(block, [&](const Stmt* stmt) {
          return stmt->is(StmtKind::Comment) && !stmt->isWritten && details.contains(stmt->text);
        });
      });
    }
    const bool callsItself =
        anyExpr(function->body, [&](const Expr* call) { return call->function == function; });
    if (((function->isLibrary() && reachingSwitch.contains(function)) || movesPointers(*function)) &&
        !callsItself && mayInline(*function))
      helpers.insert(function);
  }
}

}  // namespace inlay
