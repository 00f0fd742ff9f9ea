#include "passes/recursion_to_loops.hpp"

#include "ast/call_graph.hpp"
#include "ast/clone.hpp"
#include "ast/walk.hpp"
#include "passes/self_calls.hpp"
#include "passes/split_statements.hpp"
#include "passes/tidy.hpp"
#include "support/text.hpp"

namespace inlay {
namespace {

/// The other functions in the cycle of a switch.
class Members {
 public:
  Members(const CallGraph& graph, Function& head) : graph_(graph), head_(head) {}

  /// Whether inlining would copy none of them twice, and each way back to the switch counts towards the
  /// limit.
  bool formTree() { return gather(head_, false); }
  [[nodiscard]] bool areCalledBy(const Expr& expr) const { return members_.contains(expr.function); }

 private:
  bool gather(Function& function, bool isCounted) {
    const auto isPassedSimply = [](const Function& callee) {
      return isSimple(callee.result) && std::ranges::all_of(callee.parameters, isSimple, &Variable::type);
    };
    return isPassedSimply(function) && !anyExpr(function.body, [&](const Expr* call) {
             Function* callee = call->function;
             if (callee == nullptr || call->is(ExprKind::Intrinsic) || !graph_.shareCycle(callee, &head_))
               return false;
             if (callee == &head_) return !isCounted;
             return !call->is(ExprKind::Call) || !members_.insert(callee).second ||
                    !gather(*callee, isCounted || callee->countsDepth);
           });
  }

  const CallGraph& graph_;
  Function& head_;
  std::set<const Function*> members_;
};

/// A copy of `head` that calls nothing else in its cycle, or null.
Function* withMembersInlined(Program& program, Summaries& summaries, const CallGraph& graph, Function& head) {
  Members members(graph, head);
  if (!members.formTree()) return nullptr;
  Function* copy = Cloner(program).clone(head);
  const auto calls = [&] {
    std::vector<const Function*> callees;
    forEachExpr(*copy, [&](const Expr* expr) {
      if (members.areCalledBy(*expr)) callees.push_back(expr->function);
    });
    return callees;
  };
  for (std::vector<const Function*> before; std::exchange(before, calls()) != before;) {
    Usage usage(*copy, &summaries);
    splitStatements(program, usage, *copy, [&](const Expr& call) { return members.areCalledBy(call); });
  }
  tidy(program, summaries, *copy);
  return calls().empty() ? copy : nullptr;
}

/// A function that recursion can reach is on the stack once, unless CUDA inlines it into every level.
void keepStacksOutOfRecursion(Kernels& kernels, const std::set<const Function*>& withStacks) {
  const CallGraph graph(kernels);
  std::vector<Function*> recursive;
  for (Function* function : graph.functions()) {
    if (graph.isRecursive(function)) recursive.push_back(function);
    function->isNeverInlined &= graph.isRecursive(function);
  }
  const CallGraph below(recursive);
  for (Function* function : below.functions()) function->isNeverInlined |= withStacks.contains(function);
  const std::set<const Function*> recursing =
      graph.reaching([&](const Function& function) { return graph.isRecursive(&function); });
  for (Kernel& kernel : kernels) {
    if (!recursing.contains(kernel.function)) kernel.recursionLimit = 0;
  }
}

}  // namespace

void turnRecursionIntoLoops(Program& program, Kernels& kernels, unsigned limit, Diagnostics& diagnostics) {
  const CallGraph graph(kernels);
  Summaries summaries;
  std::set<const Function*> withStacks;
  std::vector<const Function*> done;
  std::vector<std::pair<const Function*, const char*>> kept;
  for (Function* head : graph.functions()) {
    const auto sharesCycle = [&](const Function* other) { return graph.shareCycle(head, other); };
    if (!head->isDispatcher || !graph.isRecursive(head) || std::ranges::any_of(done, sharesCycle)) continue;
    const auto keep = [&](const char* why) { kept.emplace_back(head, why); };
    Function* copy = withMembersInlined(program, summaries, graph, *head);
    if (copy == nullptr) {
      keep(
          "a function of the cycle is called from two places in it, or passes an object with a copy "
          "constructor or destructor");
      continue;
    }
    const std::optional<SelfCalls> found = findSelfCalls(program, summaries, *copy, *head);
    const Jumps jumps = found ? jumpForSelfCalls(program, summaries, *copy, *found, limit) : Jumps::None;
    if (jumps == Jumps::None) {
      keep(found ? "its levels would take too much memory; lower 'recursion_limit'"
                 : "a local or a temporary that is alive during a call is pointed to, is an array or has a "
                   "destructor");
      continue;
    }
    head->parameters = copy->parameters;
    head->body = copy->body;
    tidy(program, summaries, *head);
    done.push_back(head);
    if (jumps == Jumps::WithStack) withStacks.insert(head);
  }
  for (const auto& [head, why] : kept) {
    const auto sharesCycle = [&graph, head = head](const Function* other) {
      return graph.shareCycle(head, other);
    };
    const auto member = std::ranges::find_if(graph.functions(), [&](const Function* function) {
      return sharesCycle(function) && function->countsDepth && function->location.inUserCode();
    });
    if (member == graph.functions().end() || std::ranges::any_of(done, sharesCycle)) continue;
    diagnostics.remark({(*member)->location,
                        quote((*member)->displayName) + " stays recursive, which is slow on a GPU: " + why});
    done.push_back(head);
  }
  if (!done.empty()) keepStacksOutOfRecursion(kernels, withStacks);
}

}  // namespace inlay
