#include "ir/evaluate.hpp"
#include "ir/flow.hpp"
#include "ir/layout.hpp"
#include "trees.hpp"

namespace inlay {
namespace {

class Tree : public Trees {
 protected:
  Record* record(const std::vector<const Type*>& members) {
    auto* made = program.create<Record>();
    for (const Type* type : members) {
      Field* field = made->fields.emplace_back(program.create<Field>());
      field->name = "member";
      field->type = type;
    }
    return made;
  }

  const Type* byte = program.integerType(8, false);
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

TEST_F(Tree, TheVerifierKnowsWhatAStageRemoves) {
  Variable* global = program.add(Variable{.name = "global", .type = integer, .storage = Storage::Host});
  entry().body = {program.store(element(number(0)), read(global))};
  EXPECT_NO_THROW(verify(entry(), Stage::Bind));
  EXPECT_THROW(verify(entry(), Stage::Check), InternalError);
  entry().body = {program.statement(StmtKind::Suspend)};
  EXPECT_THROW(verify(entry(), Stage::Resumable), InternalError);
}

TEST_F(Tree, AnOperationIsKnownByItsWholeName) {
  EXPECT_EQ(operationSpelled("atomicAdd_block").effect, Effect::Atomic);
  EXPECT_EQ(operationSpelled("atomicMass").effect, Effect::Unknown);
  EXPECT_EQ(operationSpelled("std::printf").effect, Effect::Prints);
  EXPECT_EQ(operationSpelled("__shfl_xor_sync").threadUse, ThreadUse::Synchronisation);
  EXPECT_EQ(operationForLibrary("sinf")->spelling, "sinf");
  EXPECT_EQ(operationForLibrary("ceil")->spelling, "ceil");
  EXPECT_EQ(operationForLibrary("membrane"), nullptr);
}

}  // namespace
}  // namespace inlay
