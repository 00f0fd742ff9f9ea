#include "resumable/phases.hpp"

#include <ranges>

#include "inline/split_statements.hpp"
#include "inline/tidy.hpp"
#include "ir/flow.hpp"
#include "ir/walk.hpp"
#include "resumable/continuations.hpp"
#include "resumable/frame.hpp"
#include "resumable/lifetimes.hpp"
#include "resumable/loop_kernels.hpp"
#include "resumable/replay.hpp"
#include "support/text.hpp"

namespace inlay {
namespace {

/// An object with a destructor is in scope at a parallel loop.
bool outlivesLoop(const Block& block, bool hasObject = false) {
  return std::ranges::any_of(block, [&](const Stmt* stmt) {
    hasObject |= stmt->is(StmtKind::Declare) && needsDestruction(stmt->variable->type);
    return stmt->is(StmtKind::ParallelFor)
               ? hasObject
               : outlivesLoop(stmt->body, hasObject) || outlivesLoop(stmt->orElse, hasObject);
  });
}

class Splitter {
 public:
  Splitter(Program& program, Kernel& kernel, Record& queue, Diagnostics& diagnostics)
      : program_(program),
        kernel_(kernel),
        queue_(queue),
        serial_(*kernel.function),
        diagnostics_(diagnostics) {}

  void run(const CallGraph& graph) {
    std::vector<Suspension> found =
        findSuspensions(program_, Addresses(graph), summaries_, serial_, parallelLoopsIn(serial_.body));
    const Lasting& lasting = *found.front().lasting;
    // Each kernel gets the launch's parameters anew.
    std::set<const Variable*> kept(serial_.parameters.begin(), serial_.parameters.end());
    for (const Variable* variable : lasting.changing) kept.erase(variable);
    kernel_.sequencing = chooseSequencing(graph, found, kept, summaries_);
    const bool isReplayed = kernel_.sequencing > glue::Sequencing::InOrder;
    std::vector<Suspension*> suspensions;
    for (Suspension& suspension : found) {
      suspensions.push_back(&suspension);
      if (!isReplayed) chooseSaved(suspension, kept, summaries_);
      refuseWhatCannotLast(suspension, lasting);
    }
    if (diagnostics_.failed()) return;

    Record& record = *program_.record("Frame");
    record.nameHint = kernel_.entry->name + (isIdentifier(kernel_.variant) ? "_" + kernel_.variant : "");
    if (!isReplayed) due_ = program_.addField(record, "due", program_.intType());
    const Frame frame(program_, record, suspensions, Frame::Sharing::None,
                      [&] { return program_.place(frameParameter_); });
    if (!record.fields.empty()) {
      kernel_.frame = program_.typeOf(&record);
      frameParameter_ = addParameter(program_, serial_, "frame", program_.referenceTo(kernel_.frame));
    }
    frame.redeclare(serial_);
    if (kernel_.sequencing == glue::Sequencing::Straight) return splitStraight(program_, kernel_, summaries_);
    if (isReplayed) return splitQueued(program_, kernel_, queue_, found, kept, summaries_);
    std::vector<Resumption> resumptions;
    for (const Suspension* suspension : suspensions) {
      kernel_.loops.push_back(kernelFor(suspension->stmt, frame.restore(*suspension)));
      resumptions.push_back({suspension, frame.save(*suspension), frame.restore(*suspension)});
      resumptions.back().leaving.push_back(program_.store(due(), program_.number(resumptions.size())));
    }
    const Continuations continuations = splitAtSuspensions(program_, {&serial_}, resumptions);
    for (std::size_t i = 0; i < found.size(); ++i)
      frame.dropRepeatedSaves(found[i], continuations.resumed[i]);
    finishSerial(continuations);
  }

 private:
  void refuseWhatCannotLast(const Suspension& suspension, const Lasting& lasting) {
    const auto refuse = [&](const Variable& variable, const std::string& why, const std::string& advice) {
      const Location location = variable.location.inUserCode() ? variable.location : kernel_.entry->location;
      diagnostics_.error(
          withCallChain({location, quote(variable.name) + why, {{{}, advice}}}, {{&serial_, {}}}));
    };
    for (const Stmt* declaration : suspension.inScope) {
      if (!needsDestruction(declaration->variable->type)) continue;
      refuse(*declaration->variable,
             " has a destructor, so it cannot last from one kernel of this entry point to the next",
             "end its scope before the parallel_for, or declare it in the body");
    }
    for (const Argument& argument : kernel_.arguments) {
      const Variable* scratch = kernel_.accesses.of(argument).scratchInLoop;
      if (scratch == nullptr ||
          (scratch->storage == Storage::Parameter && !lasting.changing.contains(scratch)))
        continue;
      refuse(*scratch,
             " has a member under 'per_thread', so an entry point with several phases can use it only inside "
             "its loops",
             "keep the scratch space in a local variable");
    }
  }

  Expr* due() { return program_.member(program_.place(frameParameter_), due_); }
  Expr* differ(Expr* place, Expr* value) {
    return program_.binary(Operator::NotEqual, program_.load(place), value);
  }

  Function* kernelFor(Stmt* loop, const Block& restoring) {
    // It needs less than what follows it does.
    Block needed = {loop};
    for (Stmt* stmt : restoring | std::views::reverse) {
      const Expr* target = stmt->expr;
      while (stmt->variable == nullptr && target->variable == nullptr) target = target->operand();
      if (mentions(needed, stmt->variable != nullptr ? stmt->variable : target->variable))
        needed.insert(needed.begin(), stmt);
    }
    needed.insert(needed.begin(),
                  returnIf(program_, differ(due(), program_.number(kernel_.loops.size() + 1))));
    Function* function = kernelOf(program_, serial_, std::move(needed));
    for (const Stmt* stmt : function->body) {
      if (stmt->is(StmtKind::Declare)) stmt->variable->isIncidental = stmt->variable->inLoopHeader = false;
    }
    tidy(program_, summaries_, *function);
    return function;
  }

  void finishSerial(const Continuations& continuations) {
    // The runtime may launch a loop and this kernel before it knows whether they are due.
    Variable* launched = addParameter(program_, serial_, "launched", program_.intType());
    Block cases = {program_.statement(StmtKind::Case, program_.number(0)), program_.scope(serial_.body)};
    for (std::size_t i = 0; i < continuations.resumed.size(); ++i)
      append(cases, {program_.statement(StmtKind::Case, program_.number(i + 1)),
                     program_.scope(continuations.resumed[i])});
    lowerSuspensions(cases, [&] { return program_.statement(StmtKind::Return); });
    serial_.body = {
        returnIf(program_,
                 program_.binary(Operator::And, differ(program_.place(launched), program_.number(0)),
                                 differ(program_.place(launched), program_.load(due())))),
        program_.store(due(), program_.number(0))};
    append(serial_.body, returnIfFailed(program_, kernel_.loops));
    append(serial_.body, continuations.declarations);
    serial_.body.push_back(program_.statement(StmtKind::Switch, program_.value(launched), std::move(cases)));
    tidy(program_, summaries_, serial_);
  }

  Program& program_;
  Kernel& kernel_;
  Record& queue_;
  Function& serial_;
  Diagnostics& diagnostics_;
  Summaries summaries_;
  Field* due_ = nullptr;
  Variable* frameParameter_ = nullptr;
};

void split(Program& program, Kernel& kernel, Record& queue, Diagnostics& diagnostics) {
  const CallGraph graph({kernel.function});
  const std::set<const Function*> parallel = graph.reaching(hasParallelLoop);
  forEachExpr(*kernel.function, [&](const Expr* call) {
    if (!parallel.contains(call->function)) return;
    diagnostics.error(graph.explain(
        {call->location,
         "this entry point has several phases, so each call on the way to a parallel_for must be inlined, "
         "and this one cannot be",
         {{{}, "it passes, returns or builds an object with a copy constructor or destructor"}}},
        kernel.function));
  });
  if (const std::vector<Int>& bounds = kernel.function->launchBounds; !bounds.empty() && bounds[0] < 32)
    diagnostics.error(
        kernel.entry->location,
        "an entry point with several phases runs whole warps, so its launch bounds must be at least 32");
  if (hasParallelLoop(*kernel.function)) Splitter(program, kernel, queue, diagnostics).run(graph);
}

}  // namespace

void preparePhases(Program& program, const Kernels& kernels) {
  std::vector<Function*> phased;
  for (const Kernel& kernel : kernels) {
    if (kernel.hasPhases()) phased.push_back(kernel.function);
  }
  const std::set<const Function*> parallel = CallGraph(phased).reaching(hasParallelLoop);
  const auto leadsToLoop = [&](const Expr* call) { return parallel.contains(call->function); };
  std::set<const Function*> functions;
  for (const Function* function : parallel) {
    const bool isKernel = std::ranges::count(phased, function) != 0;
    if (function->kind != FunctionKind::Destructor &&
        (!isKernel || anyExpr(function->body, leadsToLoop) || outlivesLoop(function->body)))
      functions.insert(function);
  }
  if (functions.empty()) return;
  spellOutLifetimes(program, CallGraph(kernels), std::move(functions));
  const std::set<const Function*> spelledOut = CallGraph(phased).reaching(hasParallelLoop);
  Summaries summaries;
  for (Function* kernel : phased) {
    if (inlineRepeatedly(program, summaries, *kernel,
                         [&](const Expr& call) { return spelledOut.contains(call.function); }))
      tidy(program, summaries, *kernel);
  }
}

void splitPhases(Program& program, Kernels& kernels, Diagnostics& diagnostics) {
  Record& queue = makeLaunchQueue(program);
  for (Kernel& kernel : kernels) {
    if (kernel.hasPhases()) split(program, kernel, queue, diagnostics);
  }
}

}  // namespace inlay
