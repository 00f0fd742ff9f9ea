#include "simplify/prune.hpp"
#include "trees.hpp"

namespace inlay {
namespace {

using Simplify = Trees;

TEST_F(Simplify, UnusedParametersAndMembersGo) {
  Record* pair = program.record("Pair", {{"idle", integer}, {"used", integer}});
  Variable* whole = program.parameter("whole", program.typeOf(pair));
  Function* get = function("get", integer, {program.parameter("spare", integer), whole});
  get->body = {returning(program.load(program.member(at(whole), pair->fields[1])))};
  Expr* argument = program.node(ExprKind::Aggregate, whole->type, {number(2), number(3)});
  entry().body = {program.store(element(number(0)), call(get, {number(1), argument}))};
  prune(program, kernels);
  EXPECT_EQ(printed(entry()), R"({
  out[0] = get(Pair{3});
}
)");
}

TEST_F(Simplify, AnArgumentWithAnEffectStays) {
  Function* get = function("get", integer, {program.parameter("spare", integer)});
  get->body = {returning(number(1))};
  entry().body = {
      program.store(element(number(0)), call(get, {program.load(program.increment(element(number(1))))}))};
  prune(program, kernels);
  EXPECT_EQ(get->parameters.size(), 1U);
}

}  // namespace
}  // namespace inlay
