#include "inline/inline_calls.hpp"
#include "inline/tidy.hpp"
#include "ir/dump.hpp"
#include "trees.hpp"

namespace inlay {
namespace {

class Inline : public Trees {
 protected:
  Inline() { caller->parameters = {n}; }

  Expr* bump() { return program.load(program.increment(program.place(n))); }

  /// int twice(int x) { return x + x; }
  Function* twice() {
    Function* function = program.nativeFunction("twice", integer);
    Variable* x = function->parameters.emplace_back(program.parameter("x", integer));
    function->body = {returning(program.binary(Operator::Add, program.value(x), program.value(x)))};
    return function;
  }

  std::string body() const {
    verify(*caller, Stage::Inline);
    const std::string text = dump(*caller);
    return text.substr(text.find('\n'));
  }

  std::string tidied() {
    Summaries summaries;
    tidy(program, summaries, *caller);
    return body();
  }

  std::string inlined() {
    kernels[0].function = caller;
    inlineCalls(program, kernels, InlineMode::All, diagnostics);
    return body();
  }

  Function* caller = program.nativeFunction("caller", integer);
  Variable* n = program.parameter("n", integer);
};

TEST_F(Inline, ACopyIsForwarded) {
  Variable* copy = program.incidental("copy", integer);
  caller->body = {program.declare(copy, program.value(n)), returning(program.value(copy))};
  EXPECT_EQ(tidied(), R"(
  return (load n)
)");
}

TEST_F(Inline, ACopyStaysIfItsOriginalChanges) {
  Variable* copy = program.incidental("copy", integer);
  caller->body = {program.declare(copy, program.value(n)), program.evaluate(bump()),
                  returning(program.value(copy))};
  EXPECT_EQ(tidied(), R"(
  let copy: int (load n)
  do (increment ++ n)
  return (load copy)
)");
}

TEST_F(Inline, APlainArgumentIsSubstituted) {
  caller->body = {returning(program.call(twice(), {program.value(n)}))};
  EXPECT_EQ(inlined(), R"(
  return (binary + (load n) (load n))
)");
}

TEST_F(Inline, AnArgumentWithEffectsRunsOnce) {
  caller->body = {returning(program.call(twice(), {bump()}))};
  EXPECT_EQ(inlined(), R"(
  let x: int (load (increment ++ n))
  return (binary + (load x) (load x))
)");
}

TEST_F(Inline, ACallStaysUnderItsGuard) {
  Expr* isPositive = program.binary(Operator::Greater, program.value(n), number(0));
  caller->body = {returning(program.conditional(isPositive, program.call(twice(), {bump()}), number(7)))};
  EXPECT_EQ(inlined(), R"(
  let chosen: int (uninitialized)
  if (binary > (load n) 0)
    let x: int (load (increment ++ n))
    do (assign chosen (binary + (load x) (load x)))
  else
    do (assign chosen 7)
  return (load chosen)
)");
}

}  // namespace
}  // namespace inlay
