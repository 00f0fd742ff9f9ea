// The tree before and after a pass.
#include <gtest/gtest.h>

#include <sstream>

#include "inline/inline_calls.hpp"
#include "inline/tidy.hpp"
#include "ir/dump.hpp"
#include "ir/verify.hpp"

namespace inlay {
namespace {

class Passes : public testing::Test {
 protected:
  Passes() { caller->parameters = {n}; }

  Expr* number(Int value) { return program.literal(integer, value); }
  Stmt* returning(Expr* value) { return program.statement(StmtKind::Return, value); }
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
    std::ostringstream messages;
    Diagnostics diagnostics(messages);
    Kernels kernels(1);
    kernels[0].function = caller;
    inlineCalls(program, kernels, InlineMode::All, diagnostics);
    return body();
  }

  Program program;
  const Type* integer = program.intType();
  Function* caller = program.nativeFunction("caller", integer);
  Variable* n = program.parameter("n", integer);
};

TEST_F(Passes, ACopyIsForwarded) {
  Variable* copy = program.incidental("copy", integer);
  caller->body = {program.declare(copy, program.value(n)), returning(program.value(copy))};
  EXPECT_EQ(tidied(), R"(
  return (load n)
)");
}

TEST_F(Passes, ACopyStaysIfItsOriginalChanges) {
  Variable* copy = program.incidental("copy", integer);
  caller->body = {program.declare(copy, program.value(n)), program.evaluate(bump()),
                  returning(program.value(copy))};
  EXPECT_EQ(tidied(), R"(
  let copy: int (load n)
  do (increment ++ n)
  return (load copy)
)");
}

TEST_F(Passes, APlainArgumentIsSubstituted) {
  caller->body = {returning(program.call(twice(), {program.value(n)}))};
  EXPECT_EQ(inlined(), R"(
  return (binary + (load n) (load n))
)");
}

TEST_F(Passes, AnArgumentWithEffectsRunsOnce) {
  caller->body = {returning(program.call(twice(), {bump()}))};
  EXPECT_EQ(inlined(), R"(
  let x: int (load (increment ++ n))
  return (binary + (load x) (load x))
)");
}

TEST_F(Passes, ACallStaysUnderItsGuard) {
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
