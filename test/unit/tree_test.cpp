#include <gtest/gtest.h>

#include <limits>

#include "emit/cuda/expression_printer.hpp"
#include "emit/cuda/spell.hpp"
#include "ir/evaluate.hpp"
#include "ir/flow.hpp"
#include "ir/layout.hpp"
#include "ir/program.hpp"
#include "ir/verify.hpp"

namespace inlay {
namespace {

class Tree : public testing::Test {
 protected:
  Expr* number(Int value) { return program.literal(program.intType(), value); }
  Expr* variable(const char* name, const Type* type) { return program.value(program.parameter(name, type)); }

  Record* record(const std::vector<const Type*>& members) {
    auto* made = program.create<Record>();
    for (const Type* type : members) {
      Field* field = made->fields.emplace_back(program.create<Field>());
      field->name = "member";
      field->type = type;
    }
    return made;
  }

  static std::string print(const Expr* expr) {
    PreambleNeeds needs;
    return ExpressionPrinter(needs, nullptr).value(*expr);
  }

  Program program;
  const Type* byte = program.integerType(8, false);
  const Type* real = program.intern({.kind = TypeKind::Floating, .count = 32, .name = "float"});
};

TEST_F(Tree, ConstantsWrapAndDivisionByZeroIsNone) {
  EXPECT_EQ(constantValue(program.convert(number(300), byte)), 44);
  EXPECT_EQ(constantValue(program.convert(number(-1), program.sizeType())), Int{UINT64_MAX});
  EXPECT_FALSE(constantValue(program.binary(Operator::Divide, number(1), number(0))));
}

TEST_F(Tree, OnlyABaseThatIsNotPodLendsItsPadding) {
  Record* base = record({program.sizeType(), byte});
  Record* derived = record({byte});
  derived->bases = {{base}};
  EXPECT_EQ(layoutOf(*derived).size, 24U);
  base->lendsTailPadding = true;
  EXPECT_EQ(layoutOf(*derived).size, 16U);
  EXPECT_EQ(layoutOf(*derived).fieldBits.at(derived->fields[0]), 72U);
}

TEST_F(Tree, AnEndlessLoopEndsOnlyByItsOwnBreak) {
  Stmt* inner = program.statement(StmtKind::Loop, nullptr, {program.statement(StmtKind::Break)});
  EXPECT_TRUE(fallsThrough(*inner));
  EXPECT_FALSE(fallsThrough(*program.statement(StmtKind::Loop, nullptr, {inner})));
}

TEST_F(Tree, TheVerifierFindsMalformedTrees) {
  Function* function = program.nativeFunction("f", program.intType());
  Variable* local = program.incidental("x", program.intType());
  const auto returning = [&](Expr* value) { return program.statement(StmtKind::Return, value); };
  function->body = {program.declare(local, number(1)), returning(program.value(local))};
  EXPECT_NO_THROW(verify(*function, Stage::Inline));
  function->body = {program.scope({program.declare(local, number(1))}), returning(program.value(local))};
  EXPECT_THROW(verify(*function, Stage::Inline), InternalError);
  Expr* shared = number(1);
  function->body = {returning(program.binary(Operator::Add, shared, shared))};
  EXPECT_THROW(verify(*function, Stage::Inline), InternalError);
  function->body = {returning(program.boolean(true))};
  EXPECT_THROW(verify(*function, Stage::Inline), InternalError);
}

TEST_F(Tree, ParenthesesFollowTheTree) {
  const auto difference = [&](Expr* left, Expr* right) {
    return program.binary(Operator::Subtract, left, right);
  };
  EXPECT_EQ(print(difference(difference(number(1), number(2)), number(-3))), "1 - 2 - -3");
  EXPECT_EQ(print(difference(number(1), difference(number(2), number(3)))), "1 - (2 - 3)");
}

TEST_F(Tree, AConversionIsLeftOutOnlyWhereCxxMakesIt) {
  const auto converted = [&](const char* name) {
    return program.convert(variable(name, program.intType()), real);
  };
  EXPECT_EQ(print(program.binary(Operator::Divide, variable("x", real), converted("n"))), "x / n");
  EXPECT_EQ(print(program.binary(Operator::Divide, converted("m"), converted("n"))), "float(m) / n");
}

TEST_F(Tree, LiteralsKeepTheirTypeAndBits) {
  EXPECT_EQ(spellInteger(program.intType(), std::numeric_limits<int>::min()), "(-2147483647 - 1)");
  EXPECT_EQ(spellInteger(program.sizeType(), UINT64_MAX), "18446744073709551615UL");
  EXPECT_EQ(spellFloating(real, 0.1F), "0.1f");
  EXPECT_EQ(spellFloating(real, -0.0), "-0.0f");
}

}  // namespace
}  // namespace inlay
