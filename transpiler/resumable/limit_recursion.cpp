#include "resumable/limit_recursion.hpp"

#include "analysis/call_graph.hpp"
#include "ir/walk.hpp"
#include "support/text.hpp"

namespace inlay {

bool countsDepth(const Function& function) { return !function.isNative && !function.isDispatcher; }

void limitRecursion(Program& program, Kernels& kernels, unsigned limit) {
  const CallGraph graph(kernels);
  const auto number = [&](Int value) { return program.literal(program.intType(), value); };
  for (Function* function : graph.functions()) {
    Variable* depth = graph.isRecursive(function) ? program.parameter("depth", program.intType()) : nullptr;
    forEachExpr(*function, [&](Expr* call) {
      if (call->function == nullptr || call->is(ExprKind::Intrinsic) || !graph.isRecursive(call->function))
        return;
      if (!graph.shareCycle(function, call->function)) return call->operands.push_back(number(0));
      call->operands.push_back(countsDepth(*function)
                                   ? program.binary(Operator::Add, program.value(depth), number(1))
                                   : program.value(depth));
    });
    if (depth == nullptr) continue;
    depth->inlineDepth = 1;
    function->parameters.push_back(depth);
    function->symbol.clear();
    function->copiesObject = false;
    if (!countsDepth(*function)) continue;
    Expr* failure = program.failure(quote(function->displayName) + " is more than " + std::to_string(limit) +
                                        (limit == 1 ? " call" : " calls") +
                                        " deep; raise 'recursion_limit' in the configuration",
                                    function->location);
    function->body.insert(
        function->body.begin(),
        program.branch(program.binary(Operator::GreaterEqual, program.value(depth), number(limit)),
                       {program.evaluate(failure)}));
  }
}

bool recurses(const Kernel& kernel) {
  const CallGraph graph(kernel.functions());
  return std::ranges::any_of(graph.functions(),
                             [&](const Function* function) { return graph.isRecursive(function); });
}

}  // namespace inlay
