#include "resumable/replay.hpp"

#include <ranges>

#include "analysis/inlined_sizes.hpp"
#include "check/helper_calls.hpp"
#include "inline/tidy.hpp"
#include "inline/unread_variables.hpp"
#include "ir/clone.hpp"
#include "ir/evaluate.hpp"
#include "ir/flow.hpp"
#include "ir/layout.hpp"
#include "resumable/loop_kernels.hpp"

namespace inlay {
namespace {

constexpr std::size_t kMostRepeated = 400;     // nodes of serial code, in each thread
constexpr std::size_t kMostQueuedBytes = 256;  // beside kParameterBytes

bool hasLoop(Stmt* stmt) { return contains({stmt}, StmtKind::ParallelFor); }

Block::const_iterator afterLastLoop(const Block& body) {
  return std::ranges::find_if(body | std::views::reverse, hasLoop).base();
}

/// The statements outside the parallel loops, up to the last of those, each without the ones inside it.
class SerialCode {
 public:
  explicit SerialCode(const Block& body) {
    for (Stmt* stmt : std::ranges::subrange(body.begin(), afterLastLoop(body)))
      add(*stmt, !amongLoops.empty() || hasLoop(stmt));
  }

  Block all;
  Block amongLoops;  // from the first statement that holds one
  bool repeatsLoop = false;
  bool hasSerialLoop = false;  // among them

 private:
  void add(Stmt& stmt, bool isAmongLoops) {
    Stmt& own = copies_.emplace_back(stmt.is(StmtKind::ParallelFor) ? Stmt{.kind = StmtKind::Scope} : stmt);
    own.body = own.orElse = {};
    all.push_back(&own);
    if (isAmongLoops) amongLoops.push_back(&own);
    if (stmt.is(StmtKind::ParallelFor)) return;
    if (stmt.isLoop() && isAmongLoops) (hasLoop(&stmt) ? repeatsLoop : hasSerialLoop) = true;
    for (const Block* block : {&stmt.body, &stmt.orElse}) {
      for (Stmt* inner : *block) add(*inner, isAmongLoops);
    }
  }

  std::deque<Stmt> copies_;
};

/// It neither sees nor changes what the loops do, and goes on to the code after them or returns.
bool isReplayable(const SerialCode& code, const std::set<const Variable*>& pinned, Usage& usage) {
  const auto isApart = [&](Stmt* stmt) {
    const Effects effects = usage.effects(*stmt);
    const auto isTarget = [&](const Stmt* other) {
      return other->is(StmtKind::Label) && other->label == stmt->label;
    };
    return !effects.writesMemory && effects.read == Regions() &&
           (!pinned.contains(stmt->variable) || stmt->expr->is(ExprKind::Uninitialized)) &&
           !anyExpr(Block{stmt}, [&](const Expr* expr) { return pinned.contains(expr->variable); }) &&
           (!stmt->is(StmtKind::Goto) || std::ranges::any_of(code.all, isTarget));
  };
  return std::ranges::all_of(code.all, isApart) &&
         std::ranges::none_of(code.amongLoops,
                              [&](const Stmt* stmt) { return usage.effects(*stmt).mayFail; });
}

/// It could crash or hang where a loop before it should have failed first.
bool mayRelyOnCheck(const Block& code, const CallGraph& graph) {
  const auto isRisky = [](const Expr* expr) {
    const Inlining* inlining = expr->inlining;
    while (inlining != nullptr && inlining->inner != nullptr) inlining = inlining->inner;
    if (inlining != nullptr && inlining->callee->isNative) return false;
    if (expr->op == Operator::Divide || expr->op == Operator::Remainder)
      return expr->operand(1)->type->isIntegral() && constantValue(expr->operand(1)).value_or(0) <= 0;
    return expr->is(ExprKind::Deref) || (expr->is(ExprKind::Index) && !constantValue(expr->operand(1)));
  };
  return anyExpr(code, [&](const Expr* expr) {
    return isRisky(expr) ||
           (expr->is(ExprKind::Call) &&
            std::ranges::any_of(graph.reachedFrom(expr->function), [&](const Function* callee) {
              return anyExpr(callee->body, isRisky) || anyStmt(callee->body, std::mem_fn(&Stmt::isLoop));
            }));
  });
}

bool canFail(const std::vector<Suspension>& suspensions) {
  Function loops;
  std::ranges::transform(suspensions, std::back_inserter(loops.body), &Suspension::stmt);
  return CallGraph({&loops}).canFail();
}

/// What the loop's own kernel must be given, and what it computes again.
struct LoopValues {
  LoopValues(Suspension suspension, const std::set<const Variable*>& kept, Summaries& summaries) {
    suspension.live.parts.clear();
    forEachRoot({suspension.stmt}, [&](const Expr* root) { addParts(root, suspension.live.parts); });
    chooseSaved(suspension, kept, summaries);
    for (const Part& part : suspension.saved) {
      if (std::ranges::count(passed, part.variable) != 0) continue;
      passed.push_back(part.variable);
      sizes.push_back(layoutOf(part.variable->type).size);
    }
    std::ranges::copy_if(suspension.inScope, std::back_inserter(repeated), [&](const Stmt* declaration) {
      return suspension.recomputed.contains(declaration->variable) ||
             suspension.lasting->pinned.contains(declaration->variable);
    });
  }

  [[nodiscard]] bool fit() const {
    std::size_t bytes = 0;
    for (const std::size_t size : sizes) bytes += size;
    return bytes <= kMostQueuedBytes;
  }

  std::vector<Variable*> passed;
  std::vector<std::size_t> sizes;
  Block repeated;
};

void dropUnused(Program& program, Summaries& summaries, Function& function) {
  do {
    tidy(program, summaries, function);
  } while (dropUnreadVariables(program, function.body, function.parameters));
}

void prepend(Block& block, const Block& first) { block.insert(block.begin(), first.begin(), first.end()); }

/// Also the comments that are about them.
void dropLoops(Program& program, Block& body, const Stmt* kept) {
  auto end = body.begin();
  for (auto stmt = body.begin(); stmt != body.end(); ++stmt) {
    const Block loops = parallelLoopsIn({*stmt});
    if (!loops.empty() && std::ranges::count(loops, kept) == 0) end = stmt;
    for (Stmt* loop : loops) {
      if (loop != kept) *loop = *program.scope({});
    }
  }
  body.erase(std::remove_if(body.begin(), end, isComment), end);
}

}  // namespace

glue::Sequencing chooseSequencing(const CallGraph& graph, const std::vector<Suspension>& suspensions,
                                  const std::set<const Variable*>& kept, Summaries& summaries) {
  using enum glue::Sequencing;
  Function& function = *suspensions.front().function;
  if (hasBackwardLabel(function.body)) return Guessed;
  const SerialCode code(function.body);
  Usage usage(function, &summaries);
  if (!isReplayable(code, suspensions.front().lasting->pinned, usage))
    return code.repeatsLoop ? Guessed : InOrder;
  if (!code.repeatsLoop) {
    const bool jumps = std::ranges::any_of(code.all, &Stmt::label);
    return !jumps && isShortAndStraight(code.all, kMostRepeated) ? Straight : InOrder;
  }
  if (canFail(suspensions) && (code.hasSerialLoop || mayRelyOnCheck(code.amongLoops, graph))) return Guessed;
  const auto fits = [&](const Suspension& suspension) {
    return LoopValues(suspension, kept, summaries).fit();
  };
  return std::ranges::all_of(suspensions, fits) ? Queued : Guessed;
}

void splitStraight(Program& program, Kernel& kernel, Summaries& summaries) {
  Function& serial = *kernel.function;
  for (auto last = serial.body.begin(); last != serial.body.end(); ++last) {
    for (std::size_t later = parallelLoopsIn({*last}).size(); later > 0; --later) {
      Function* function = kernelOf(program, serial, Block(serial.body.begin(), last + 1));
      dropLoops(program, function->body,
                parallelLoopsIn(function->body).end()[-static_cast<std::ptrdiff_t>(later)]);
      prepend(function->body, returnIfFailed(program, kernel.loops));
      dropUnused(program, summaries, *kernel.loops.emplace_back(function));
    }
  }
  dropLoops(program, serial.body, nullptr);
  dropUnused(program, summaries, serial);
  if (hasStatements(serial.body)) prepend(serial.body, returnIfFailed(program, kernel.loops));
}

Record& makeLaunchQueue(Program& program) {
  const Type* word = program.sizeType();
  return *program.record(
      "LaunchQueue",
      {{"next", program.pointerTo(word)}, {"finished", word}, {"room", word}, {"count", word}});
}

void splitQueued(Program& program, Kernel& kernel, Record& queueType,
                 const std::vector<Suspension>& suspensions, const std::set<const Variable*>& kept,
                 Summaries& summaries) {
  Function& serial = *kernel.function;
  std::vector<std::vector<Variable*>> passed;
  for (const Suspension& suspension : suspensions) {
    LoopValues values(suspension, kept, summaries);
    values.repeated.push_back(suspension.stmt);
    Function* function = kernel.loops.emplace_back(kernelOf(program, serial, values.repeated, values.passed));
    for (const Stmt* stmt : function->body) {
      if (stmt->is(StmtKind::Declare)) stmt->variable->inLoopHeader = false;
    }
    dropUnused(program, summaries, *function);
    passed.push_back(values.passed);
    kernel.queued.push_back(values.sizes);
  }
  for (Function* function : kernel.loops) prepend(function->body, returnIfFailed(program, kernel.loops));

  Variable* queue = addParameter(program, serial, "queue", program.typeOf(&queueType));
  if (const auto tail = afterLastLoop(serial.body); hasStatements(Block(tail, serial.body.cend()))) {
    Expr* count = program.load(program.member(program.place(queue), queueType.fields.back()));
    serial.body.insert(
        tail,
        {program.comment("The rest waits until all loops have run."),
         returnIf(program, program.binary(Operator::NotEqual, count, program.literal(count->type, 0)))});
  }
  for (std::size_t i = 0; i < suspensions.size(); ++i) {
    std::vector<Expr*> arguments = {program.place(queue), program.number(i + 1)};
    for (Variable* variable : passed[i]) {
      Expr* place = program.place(variable);
      arguments.push_back(variable->type->isReference() ? program.addressOf(place) : program.load(place));
    }
    Expr* hasRoom = callHelper(program, "inlay_launch", Effect::Unknown, program.boolType(), arguments);
    *suspensions[i].stmt = *returnIf(program, program.negation(hasRoom));
  }
  prepend(serial.body, returnIfFailed(program, kernel.loops));
  dropUnused(program, summaries, serial);
}

}  // namespace inlay
