#include <regex>

#include "resumable/limit_recursion.hpp"
#include "resumable/phases.hpp"
#include "resumable/recursion.hpp"
#include "trees.hpp"

namespace inlay {
namespace {

class Resumable : public Trees {
 protected:
  /// if (n < 1) return 1;
  Stmt* baseCase() { return program.branch(less(read(n), number(1)), {returning(number(1))}); }

  /// The body of `f` without its comments and the check of its depth.
  std::string asLoop(std::vector<Expr*> arguments, unsigned limit = 8) {
    entry().body = {program.store(element(number(0)), call(f, std::move(arguments)))};
    prepareRecursion(program, kernels, false);
    limitRecursion(program, kernels, limit);
    turnRecursionIntoLoops(program, kernels, limit, diagnostics);
    EXPECT_FALSE(CallGraph(kernels).isRecursive(f));
    return std::regex_replace(printed(*f), std::regex(R"( *if \(depth >= [^}]*\}\n| *//.*\n)"), "");
  }

  Variable* n = program.parameter("n", integer);
  Function* f = function("f", integer, {n});
};

TEST_F(Resumable, ATailCallSavesNothing) {
  f->body = {baseCase(), returning(call(f, {minus(n, 2)}))};
  EXPECT_EQ(asLoop({number(5)}), R"({
  int depth = 0;
  while (true) {
    if (n < 1) return 1;
    n -= 2;
    ++depth;
  }
}
)");
}

TEST_F(Resumable, OneCallMakesALoopDownAndALoopUp) {
  Variable* half = local("half");
  f->body = {baseCase(), program.declare(half, program.binary(Operator::Divide, read(n), number(2))),
             returning(sum(call(f, {read(half)}), read(half)))};
  EXPECT_EQ(asLoop({number(5)}), R"({
  int depth = 0;
  Frame frames[8];
  int result{};
  while (true) {
    if (n < 1) {
      result = 1;
      break;
    }
    int half = n / 2;
    frames[depth].half = half;
    n = half;
    ++depth;
  }
  while (depth > 0) {
    --depth;
    int half = frames[depth].half;
    result = result + half;
  }
  return result;
}
)");
}

TEST_F(Resumable, ACounterIsSteppedBackAndNotSaved) {
  f->body = {baseCase(), returning(sum(call(f, {minus(n, 1)}), call(f, {minus(n, 2)})))};
  EXPECT_EQ(asLoop({number(5)}), R"({
  int depth = 0;
  Frame frames[8];
  int result{};
  while (true) {
    if (n < 1) {
      result = 1;
    } else {
      frames[depth].call = 1;
      --n;
      ++depth;
      continue;
    }
    while (true) {
      if (depth == 0) return result;
      --depth;
      if (frames[depth].call == 1) {
        ++n;
        frames[depth].call = 2;
        frames[depth].f = result;
        n -= 2;
        ++depth;
        break;
      } else {
        n += 2;
        result = frames[depth].f + result;
      }
    }
  }
}
)");
}

TEST_F(Resumable, ATailCallAddsToTheDepthButNotToTheStack) {
  f->body = {baseCase(), returning(call(f, {call(f, {minus(n, 1)})}))};
  const std::string text = asLoop({number(5)});
  EXPECT_NE(text.find("frames[height].depth = depth;"), std::string::npos) << text;
}

TEST_F(Resumable, RealCallsInAPhasesLoopNeedAStack) {
  f->body = {baseCase(), returning(call(f, {minus(n, 1)}))};
  Variable* i = local("i");
  entry().body = {parallelFor(i, number(4), {program.store(element(read(i)), call(f, {read(i)}))})};
  kernel().parallelism = Parallelism::Phases;
  splitPhases(program, kernels, diagnostics);
  EXPECT_TRUE(recurses(kernel()));
}

TEST_F(Resumable, ALocalThatTheCalleeWritesStaysInItsFrame) {
  Variable* outer = f->parameters.emplace_back(program.parameter("outer", program.referenceTo(integer)));
  Variable* own = local("own");
  f->body = {program.evaluate(program.increment(at(outer))), baseCase(), program.declare(own, read(n)),
             program.evaluate(call(f, {minus(n, 1), at(own)})), returning(read(own))};
  EXPECT_EQ(asLoop({number(5), element(number(1))}), R"({
  int* outer = &first_outer;
  int depth = 0;
  Frame frames[9];
  int result{};
  while (true) {
    ++*outer;
    if (n < 1) {
      result = 1;
      break;
    }
    int& own = frames[depth].own;
    own = n;
    --n;
    outer = &own;
    ++depth;
  }
  while (depth > 0) {
    --depth;
    int& own = frames[depth].own;
    result = own;
  }
  return result;
}
)");
}

TEST_F(Resumable, AReferenceToATemporaryThatIsOnlyReadIsAValue) {
  n->type = program.referenceTo(program.qualified(integer, true));
  f->body = {baseCase(), returning(call(f, {program.temporary(minus(n, 3))}))};
  const std::string text = asLoop({program.temporary(number(5))});
  EXPECT_EQ(f->parameters[0]->type, integer);
  EXPECT_EQ(text.find("frames"), std::string::npos);
}

TEST_F(Resumable, AStackThatAGpuCannotReserveIsShorterThere) {
  Variable* square = local("square");
  f->body = {baseCase(), program.declare(square, program.load(element(read(n)))),
             returning(sum(call(f, {minus(n, 1), read(out)}), read(square)))};
  f->parameters.push_back(out);
  const std::string text = asLoop({number(5), read(out)}, 1000000);
  EXPECT_NE(text.find("Frame frames[INLAY_FRAMES(16384, 1000001)];"), std::string::npos) << text;
  EXPECT_NE(text.find("if (++depth == (INLAY_FRAMES(16384, 1000001))) {"), std::string::npos) << text;
}

TEST_F(Resumable, LoopsThatTheArgumentsDecideAreQueued) {
  Variable* step = local("step");
  Variable* i = local("i");
  entry().body = countingLoop(step, number(3),
                              {parallelFor(i, number(4), {program.store(element(read(i)), read(step))})});
  kernel().parallelism = Parallelism::Phases;
  splitPhases(program, kernels, diagnostics);
  EXPECT_EQ(printed(entry()), R"({
  for (int step = 0; step < 3; ++step) {
    if (!inlay_launch(queue, 1, step)) return;
  }
}
)");
  EXPECT_EQ(kernel().loops.at(0)->parameters.back()->name, "step");
  EXPECT_EQ(kernel().frame, nullptr);
}

TEST_F(Resumable, LoopsThatMemoryDecidesNeedAStateMachine) {
  Variable* step = local("step");
  Variable* i = local("i");
  entry().body = countingLoop(step, program.load(element(number(9))),
                              {parallelFor(i, number(4), {program.store(element(read(i)), read(step))})});
  kernel().parallelism = Parallelism::Phases;
  splitPhases(program, kernels, diagnostics);
  EXPECT_EQ(printed(entry()) + printed(*kernel().loops.at(0)), R"({
  if (launched != 0 && launched != frame.due) return;
  frame.due = 0;
  switch (launched) {
    case 0: {
      int step = 0;
      if (step < out[9]) {
        frame.step = step;
        frame.due = 1;
        return;
      }
      return;
    }
    case 1:
      int step = frame.step;
      ++step;
      if (step < out[9]) {
        frame.step = step;
        frame.due = 1;
        return;
      }
      return;
  }
}
{
  if (frame.due != 1) return;
  int step = frame.step;
  INLAY_FOR(int, i, 4) {
    out[i] = step;
  }
}
)");
}

}  // namespace
}  // namespace inlay
