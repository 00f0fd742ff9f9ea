#include "check/thread_model.hpp"

#include "analysis/call_graph.hpp"
#include "ir/walk.hpp"
#include "support/text.hpp"

namespace inlay {
namespace {

class Classifier {
 public:
  Classifier(const Kernel& kernel, Diagnostics& diagnostics)
      : kernel_(kernel), graph_({kernel.function}), diagnostics_(diagnostics) {}

  ThreadModel run(Parallelism loops) {
    visit(*kernel_.function, false);
    if (firstUse_ == nullptr) return {};
    if (loops == Parallelism::Phases) {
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
    return {.isPerThread = true, .needsGrid = true, .synchronises = synchronises_};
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
      synchronises_ = true;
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

  const Kernel& kernel_;
  CallGraph graph_;
  Diagnostics& diagnostics_;
  std::set<std::pair<const Function*, bool>> seen_;
  const Expr* firstUse_ = nullptr;
  const Function* firstUser_ = nullptr;
  bool synchronises_ = false;
};

}  // namespace

ThreadModel findThreadModel(const Kernel& kernel, Parallelism loops, const std::set<std::string>& headerWords,
                            Diagnostics& diagnostics) {
  ThreadModel model = Classifier(kernel, diagnostics).run(loops);
  // Which of a header's functions use the model is not known, so a Grid, or none, decides.
  const bool mayBePerThread = loops == Parallelism::None && kernel.function->result->is(TypeKind::Void);
  for (const std::string& word : headerWords) {
    model.isPerThread |= mayBePerThread && operationSpelled(word).threadUse != ThreadUse::None;
    model.synchronises |= model.isPerThread && operationSpelled(word).threadUse == ThreadUse::Synchronisation;
  }
  const std::vector<Int>& bounds = kernel.function->launchBounds;
  if (!bounds.empty() && (bounds.size() > 2 || bounds[0] < 1 || bounds[0] > 1024 || bounds.back() < 1)) {
    diagnostics.error(kernel.entry->location,
                      "the launch bounds of " + quote(kernel.entry->displayName) +
                          " must be from 1 to 1024 threads, and optionally a number of blocks");
  }
  return model;
}

}  // namespace inlay
