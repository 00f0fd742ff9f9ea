// Unrolls a loop over a few parts of the graph, and finds what holds in all iterations of any other.
#include "inline/inline_body.hpp"
#include "ir/flow.hpp"
#include "ir/walk.hpp"
#include "specialise/specialiser.hpp"

namespace inlay {
namespace {

using enum Known::Kind;

constexpr std::size_t kMostIterations = 64;

}  // namespace

bool BodySpecialiser::unroll(const Stmt& loop, Block& out) {
  if (isUnstructured_ || contains(loop.body, StmtKind::ParallelFor)) return false;
  const State entry = state_;
  Landing end{program_.add(Label{"loop_done"})};
  Landing* const outerBreaks = std::exchange(breaks_, &end);
  Landing* const outerContinues = continues_;
  Block code;
  std::set<Known> seen;
  std::map<std::uint32_t, std::size_t> firstSeenIn;  // the iteration, for each long array
  bool gains = true;  // each iteration so far has got to other places than those before it
  bool hasEnded = false;
  for (std::size_t count = 0; !hasEnded; ++count) {
    const std::size_t earlier = touched_.size();
    const bool isTested = loop.expr != nullptr && (count > 0 || !loop.is(StmtKind::DoWhile));
    const Residual test = isTested ? evaluate(*loop.expr) : Residual{.known = Known::of(1)};
    hasEnded = test.known.isZero();
    if (test.known.is(Number)) {
      writeEffects(test, code);
    } else if (loop.expr->op == Operator::And) {
      // Its other side may still end the loop, as in `i < size && error > limit`.
      Block leaving;
      const State staying = state_;
      jump(*program_.statement(StmtKind::Break), end, leaving);
      state_ = staying;
      ++state_.tests;
      code.push_back(program_.branch(program_.negation(codeOf(test, *loop.expr)), leaving));
    } else {
      break;
    }
    if (hasEnded || !gains || count == kMostIterations || owner_.budget.isSpent()) break;

    Landing next{program_.add(Label{"next"})};
    continues_ = &next;
    Stmt* body = code.emplace_back(program_.scope(write(loop.body)));
    body->isWritten = true;
    if (next.state) nestAfterJumps(program_, body->body, StmtKind::Goto);
    land(next, code);
    hasEnded = !state_.isReached;
    if (loop.step != nullptr && !hasEnded) writeEffects(evaluate(*loop.step), code);

    gains = false;
    bool walksLongArray = false;
    for (const Known& place : std::span(touched_).subspan(earlier)) {
      if (!seen.insert(place).second) continue;
      gains = true;
      walksLongArray |=
          reader_.isLong(place.index) && firstSeenIn.try_emplace(place.index, count).first->second != count;
    }
    if (walksLongArray || (!gains && count > 0)) break;
  }
  breaks_ = outerBreaks;
  continues_ = outerContinues;
  if (!hasEnded) {
    state_ = entry;
    return false;
  }
  if (end.state) nestAfterJumps(program_, code, StmtKind::Goto);
  append(out, code);
  land(end, out);
  return true;
}

// Otherwise the first attempt at the body would make code for the objects of the first iteration.
void BodySpecialiser::forgetChanged(const Stmt& loop) {
  const auto forget = [&](const Expr* change) {
    if (!change->is(ExprKind::Assign) && !change->is(ExprKind::Increment)) return;
    const Expr& target = *change->operand();
    if (!tracked_.contains(wholeVariableOf(target))) return;
    const bool isKept = !isWholeNumber(target.type) && !loop.is(StmtKind::ParallelFor);
    store(target, isKept ? knowledge_.widened(current(target)) : Known());
  };
  forEachExpr(loop.expr, forget);
  forEachExpr(loop.step, forget);
  forEachExpr(loop.body, forget);
}

void BodySpecialiser::writeLoop(const Stmt& loop, Block& out) {
  Stmt* copy = out.emplace_back(shellOf(loop));
  Landing* const outerBreaks = breaks_;
  Landing* const outerContinues = continues_;
  if (loop.is(StmtKind::ParallelFor)) {
    copy->expr = codeOf(*loop.expr);
    locals_[loop.variable] = {copy->variable = program_.add(*loop.variable), {}};
  }
  forgetChanged(loop);
  for (;;) {
    const State head = state_;
    Landing end;
    Landing next;
    breaks_ = &end;
    continues_ = &next;
    State exit = head;
    const auto test = [&] {
      const Residual goesOn = loop.expr != nullptr ? evaluate(*loop.expr) : Residual();
      if (loop.expr != nullptr) copy->expr = codeOf(goesOn, *loop.expr);
      exit = state_;
      exit.isReached &= loop.expr != nullptr && goesOn.known != Known::of(1);
    };
    if (loop.is(StmtKind::Loop)) test();
    copy->body = write(loop.body);
    land(next, out);
    if (loop.step != nullptr) copy->step = codeOf(*loop.step);
    if (loop.is(StmtKind::DoWhile)) test();

    merge(head);
    if (state_ == head) {
      state_ = exit;
      land(end, out);
      break;
    }
    for (std::size_t i = 0; i < head.values.size(); ++i) {
      Known& value = state_.values[i];
      if (value != head.values[i]) value = owner_.budget.isOverdrawn() ? Known() : knowledge_.widened(value);
    }
  }
  breaks_ = outerBreaks;
  continues_ = outerContinues;
}

}  // namespace inlay
