#include "resumable/recursion.hpp"

#include "analysis/call_graph.hpp"
#include "inline/split_statements.hpp"
#include "inline/tidy.hpp"
#include "ir/clone.hpp"
#include "ir/walk.hpp"
#include "resumable/limit_recursion.hpp"
#include "resumable/self_calls.hpp"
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
                    !gather(*callee, isCounted || countsDepth(*callee));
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
  const auto isMember = [&](const Expr& call) { return members.areCalledBy(call); };
  inlineRepeatedly(program, summaries, *copy, isMember);
  tidy(program, summaries, *copy);
  return anyExpr(copy->body, [&](const Expr* call) { return isMember(*call); }) ? nullptr : copy;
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
      return sharesCycle(function) && countsDepth(*function) && function->location.inUserCode();
    });
    if (member == graph.functions().end() || std::ranges::any_of(done, sharesCycle)) continue;
    diagnostics.remark({(*member)->location,
                        quote((*member)->displayName) + " stays recursive, which is slow on a GPU: " + why});
    done.push_back(head);
  }
  const CallGraph after(kernels);
  std::vector<Function*> recursive;
  std::ranges::copy_if(after.functions(), std::back_inserter(recursive),
                       [&](const Function* function) { return after.isRecursive(function); });
  // Otherwise its stack would be in every level of a real recursion.
  const CallGraph below(recursive);
  for (Function* function : below.functions()) {
    if (withStacks.contains(function)) function->inlineHint = InlineHint::Never;
  }
}

}  // namespace inlay
