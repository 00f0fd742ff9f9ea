#include "passes/thread_model.hpp"

#include "ast/call_graph.hpp"
#include "ast/thread_words.hpp"
#include "ast/walk.hpp"
#include "support/text.hpp"

namespace inlay {
namespace {

class Classifier {
 public:
  Classifier(Kernel& kernel, Diagnostics& diagnostics)
      : kernel_(kernel), graph_({kernel.function}), diagnostics_(diagnostics) {}

  void run() {
    visit(*kernel_.function, false);
    if (firstUse_ == nullptr) return;
    kernel_.isPerThread = kernel_.needsGrid = true;
    if (std::exchange(kernel_.hasPhases, false)) {
      report(*firstUse_, *firstUser_,
             "this makes every thread run the entry point, which can then hold only one parallel_for, and no "
             "parallel_reduce",
             "move the other loops to an entry point of their own; an inlay::Buffer keeps data on the device "
             "between launches");
    }
    if (!kernel_.function->result->is(TypeKind::Void)) {
      report(*firstUse_, *firstUser_,
             "this makes every thread run the entry point, which then cannot return a value",
             "let one thread write it to a parameter");
    }
  }

 private:
  void visit(Function& function, bool isInLoop) {
    if (!seen_.emplace(&function, isInLoop).second) return;
    visit(function, function.initializer, isInLoop);
    visit(function, function.body, isInLoop);
  }

  void visit(const Function& owner, const Block& block, bool isInLoop) {
    for (const Stmt* stmt : block) {
      visit(owner, stmt->expr, isInLoop);
      visit(owner, stmt->step, isInLoop);
      visit(owner, stmt->body, isInLoop || stmt->is(StmtKind::ParallelFor));
      visit(owner, stmt->orElse, isInLoop);
    }
  }

  void visit(const Function& owner, const Expr* root, bool isInLoop) {
    forEachExpr(root, [&](const Expr* expr) {
      forEachCallee(*expr, [&](Function* callee) { visit(*callee, isInLoop); });
      const ThreadUse use = threadUseOf(*expr);
      // An iteration may ask which thread runs it, and that changes nothing.
      if (use == ThreadUse::None || (use == ThreadUse::Index && isInLoop)) return;
      if (firstUse_ == nullptr) std::tie(firstUse_, firstUser_) = std::pair(expr, &owner);
      if (use != ThreadUse::Synchronisation) return;
      kernel_.synchronises = true;
      if (isInLoop) {
        report(*expr, owner,
               quote(expr->function->displayName) +
                   " cannot be inside a parallel_for, of which threads run different numbers of iterations",
               "call it after the loop");
      }
    });
  }

  void report(const Expr& expr, const Function& owner, std::string text, std::string advice) {
    diagnostics_.error(graph_.explain({expr.location, std::move(text), {{{}, std::move(advice)}}}, &owner));
  }

  Kernel& kernel_;
  CallGraph graph_;
  Diagnostics& diagnostics_;
  std::set<std::pair<const Function*, bool>> seen_;
  const Expr* firstUse_ = nullptr;
  const Function* firstUser_ = nullptr;
};

}  // namespace

void classifyThreads(Kernel& kernel, const std::set<std::string>& headerWords, Diagnostics& diagnostics) {
  Classifier(kernel, diagnostics).run();
  // Which of a header's functions use the model is not known, so a Grid, or none, decides.
  const bool mayBePerThread = !kernel.isParallel && kernel.function->result->is(TypeKind::Void);
  for (const std::string& word : headerWords) {
    kernel.isPerThread |= mayBePerThread && threadUseOf(word) != ThreadUse::None;
    kernel.synchronises |= kernel.isPerThread && threadUseOf(word) == ThreadUse::Synchronisation;
  }
  const std::vector<Int>& bounds = kernel.function->launchBounds;
  if (!bounds.empty() && (bounds.size() > 2 || bounds[0] < 1 || bounds[0] > 1024 || bounds.back() < 1)) {
    diagnostics.error(kernel.entry->location,
                      "the launch bounds of " + quote(kernel.entry->displayName) +
                          " must be from 1 to 1024 threads, and optionally a number of blocks");
  }
}

}  // namespace inlay
