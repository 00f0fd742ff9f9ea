#include "inline/inline_calls.hpp"

#include "analysis/call_graph.hpp"
#include "inline/inline_body.hpp"
#include "inline/split_statements.hpp"
#include "inline/tidy.hpp"
#include "ir/walk.hpp"
#include "support/text.hpp"

namespace inlay {
namespace {

// In nodes. Without a limit, calls that double at each level would grow without bound.
constexpr std::size_t kLargestRepeatedBody = 5000;
constexpr std::size_t kMostRepeatedNodes = 100000;  // in all copies of one body
constexpr std::size_t kLargestEarlyBody = 600;
constexpr std::size_t kLargestRepeatedSwitch = 150;
constexpr std::size_t kLargestLibraryDetail = 24;
constexpr std::size_t kLargestLibraryCheck = 48;

bool failsItself(const Function& function) {
  return anyExpr(function.body, [](const Expr* expr) { return expr->is(ExprKind::Fail); });
}

/// Inlines the calls that need no statements.
bool collapseCalls(Program& program, Summaries& summaries, Function& function, const CallTest& isWanted) {
  Usage usage(function, &summaries);
  bool changed = false;
  Block comments;
  const std::function<void(Expr*&)> visit = [&](Expr*& expr) {
    for (Expr*& operand : expr->operands) visit(operand);
    // Reading the result at once spares a temporary that it may refer to.
    const Expr* call = expr->is(ExprKind::Load) ? expr->operand() : expr;
    if (!isWanted(*call)) return;
    if (Expr* value = inlineAsExpression(program, usage, *call, call != expr, comments)) {
      expr = value;
      changed = true;
    }
  };
  if (function.initializer != nullptr) visit(function.initializer);
  forEachBlock(function.body, [&](Block& block) {
    Block commented;
    for (Stmt* stmt : block) {
      comments.clear();
      if (stmt->expr != nullptr) visit(stmt->expr);
      if (stmt->step != nullptr) visit(stmt->step);
      const auto isHeader = [](const Stmt* earlier) {
        return earlier->is(StmtKind::Declare) && earlier->variable->inLoopHeader;
      };
      const auto before = std::ranges::find_if_not(commented.rbegin(), commented.rend(), isHeader).base();
      commented.insert(stmt->isLoop() ? before : commented.end(), comments.begin(), comments.end());
      commented.push_back(stmt);
    }
    block = std::move(commented);
  });
  return changed;
}

class Inliner {
 public:
  Inliner(Program& program, const Kernels& kernels, InlineMode mode)
      : program_(program), graph_(kernels), mode_(mode) {
    for (const Kernel& kernel : kernels) {
      if (kernel.hasPhases()) required_.merge(CallGraph({kernel.function}).reaching(hasParallelLoop));
    }
  }

  void run() {
    for (Function* function : graph_.functions()) {
      tidy(program_, summaries_, *function);
      inlineInto(
          program_, summaries_, *function, [&](const Expr& call) { return isWanted(call); },
          [&](const Expr& call) { return isExpanded(call) && !isLate(*call.function); });
      if (function->isLibrary()) mergeReturns(program_, *function);
      sizes_[function] = sizeOf(*function);
      forEachExpr(*function, [&](const Expr* call) {
        // What is still to be inlined counts towards the limit on repeating, but does not make this one late
        // too.
        if (isWanted(*call) && isLate(*call->function))
          pendingSizes_[function] += sizes_[call->function] + pendingSizes_[call->function];
      });
    }
  }

  /// From the top down, so that a long chain of calls is not copied and tidied again at each level.
  void expandLate(const Kernels& kernels) {
    std::vector<Function*> pending;
    std::ranges::transform(kernels, std::back_inserter(pending), &Kernel::function);
    std::set<const Function*> seen;
    while (!pending.empty()) {
      Function& function = *pending.back();
      pending.pop_back();
      const auto isDue = [&](const Expr& call) { return isExpanded(call) && isLate(*call.function); };
      if (inlineRepeatedly(program_, summaries_, function, isDue)) tidy(program_, summaries_, function);
      forEachExpr(function, [&](const Expr* expr) {
        forEachCallee(*expr, [&](Function* callee) {
          if (seen.insert(callee).second) pending.push_back(callee);
        });
      });
    }
  }

  void explainKept(const Kernels& kernels, Diagnostics& diagnostics) const {
    const CallGraph after(kernels);
    for (Function* function : after.functions()) {
      forEachExpr(*function, [&](const Expr* call) {
        if (mode_ == InlineMode::None || !call->is(ExprKind::Call) || !call->isDispatched() ||
            !call->location.inUserCode())
          return;
        // That a switch stays a function is no news, and recursion becomes a loop.
        if (function->isDispatcher || call->function->isDispatcher || after.isRecursive(call->function))
          return;
        diagnostics.remark(
            {call->location, "the call of " + quote(call->function->displayName) +
                                 " stays a direct call: " + judge(*call->function, true).whyNot});
      });
    }
  }

  InlineDecisions decisions() const {
    InlineDecisions all;
    for (const Function* function : graph_.functions()) {
      for (const bool isDispatched : {false, true})
        all[{function, isDispatched}] = judge(*function, isDispatched);
    }
    return all;
  }

 private:
  bool isLate(const Function& callee) const {
    const auto size = sizes_.find(&callee);
    return size != sizes_.end() && size->second > kLargestEarlyBody && graph_.callCount(&callee) == 1;
  }

  bool isExpanded(const Expr& call) const { return isWanted(call) && isSimple(call.function->result); }

  std::size_t largestRepeated(const Function& callee) const {
    if (callee.isDispatcher && mode_ == InlineMode::Bound) return kLargestRepeatedSwitch;
    return std::clamp(kMostRepeatedNodes / std::max<std::size_t>(graph_.callCount(&callee), 1),
                      kLargestRepeatedSwitch, kLargestRepeatedBody);
  }

  const char* obstacle(const Function& callee) const {
    const auto size = sizes_.find(&callee);
    if (size == sizes_.end())
      return callee.isNative && callee.location.file == nullptr ? nullptr : "it is recursive";
    if (graph_.isRecursive(&callee)) return "it is recursive";
    const auto pending = pendingSizes_.find(&callee);
    if (size->second + (pending != pendingSizes_.end() ? pending->second : 0) > largestRepeated(callee) &&
        graph_.callCount(&callee) > 1 && !required_.contains(&callee))
      return "its body is too large to repeat";
    return std::ranges::all_of(callee.parameters, isSimple, &Variable::type)
               ? nullptr
               : "it takes by value an object with a copy constructor or destructor";
  }

  InlineDecision judge(const Function& callee, bool isDispatched) const {
    const auto keep = [](const char* why) { return InlineDecision{false, why, why}; };
    const auto take = [&](const char* why) {
      return InlineDecision{true, why,
                            isSimple(callee.result)
                                ? "inlining it here would change when an object is made or destroyed"
                                : "it returns an object with a copy constructor or destructor"};
    };
    if (callee.self != nullptr) return keep("C++ runs it by its own rules");
    if (const char* why = obstacle(callee)) return keep(why);
    if (callee.isNative) return take("it is built in");
    if (required_.contains(&callee)) return take("it leads to the loop of a phase");
    if (mode_ != InlineMode::Bound)
      return mode_ == InlineMode::All ? take("--inline=all") : keep("--inline=none");
    if (isDispatched) {
      const bool isOfInterface = callee.parent != nullptr && callee.parent->isPolymorphic;
      return take(callee.isDispatcher ? "its switch is small or needed once"
                  : isOfInterface
                      ? (callee.isVirtual ? "a virtual function" : "a member of a polymorphic class")
                      : "a callable");
    }
    const bool isBraces = callee.origin->kind == FunctionKind::Constructor && callee.body.size() == 1;
    const bool isDetail = callee.isLibrary() && callee.body.size() <= 1 &&
                          !contains(callee.body, StmtKind::Loop) &&
                          sizes_.at(&callee) <= kLargestLibraryDetail;
    const bool isLayer = callee.isLibrary() && callee.origin->body.size() == 1 && callee.body.size() <= 2 &&
                         !contains(callee.body, StmtKind::Loop) && graph_.callCount(&callee) == 1;
    const bool isCheck =
        callee.isLibrary() && sizes_.at(&callee) <= kLargestLibraryCheck && failsItself(callee);
    if (isCheck) return take("its failure belongs to the caller's line");
    if (callee.role == Role::Extreme) return keep("its name says more than its body");
    if (isGetter(callee)) return take("a getter");
    if (isBraces) return take("it only fills in members");
    return isDetail || isLayer ? take("a short library function") : keep("an ordinary call");
  }

  bool isWanted(const Expr& call) const {
    return call.is(ExprKind::Call) && judge(*call.function, call.isDispatched()).isInlined;
  }

  Program& program_;
  CallGraph graph_;
  InlineMode mode_;
  Summaries summaries_;
  std::set<const Function*> required_;  // to bring the loops of an entry point with phases into it
  std::unordered_map<const Function*, std::size_t> sizes_;
  std::unordered_map<const Function*, std::size_t> pendingSizes_;
};

}  // namespace

void inlineInto(Program& program, Summaries& summaries, Function& function, const CallTest& mayCollapse,
                const CallTest& mayExpand) {
  // Each round can show that a variable does not escape after all, which lets more calls collapse.
  while (collapseCalls(program, summaries, function, mayCollapse)) tidy(program, summaries, function);
  Usage usage(function, &summaries);
  splitStatements(program, usage, function, mayExpand);
  tidy(program, summaries, function);
}

void inlineCalls(Program& program, const Kernels& kernels, InlineMode mode, Diagnostics& diagnostics,
                 InlineDecisions* decisions) {
  Inliner inliner(program, kernels, mode);
  inliner.run();
  inliner.expandLate(kernels);
  inliner.explainKept(kernels, diagnostics);
  if (decisions != nullptr) *decisions = inliner.decisions();
}

}  // namespace inlay
