#include "ir/walk.hpp"
#include "schedule/count_loops.hpp"
#include "schedule/global_memory.hpp"
#include "schedule/read_only_graph.hpp"
#include "schedule/unroll_loops.hpp"
#include "trees.hpp"

namespace inlay {
namespace {

using Scheduling = Trees;

TEST_F(Scheduling, ALoopIsTiledIfItsCountsAreParameters) {
  Variable* rows = entry().parameters.emplace_back(program.parameter("rows", integer));
  entry().body = {parallelFor(local("y"), minus(rows, 2), {parallelFor(local("x"), number(7), {})})};
  countLoops(kernel(), CallGraph(kernels));
  EXPECT_EQ(entry().body[0]->schedule, Schedule::Tiled);
  EXPECT_EQ(kernel().counted.at(&entry())[0].parameter, 1U);
  EXPECT_EQ(kernel().counted.at(&entry())[1].constant, 7U);
}

TEST_F(Scheduling, AFlatLoopIsCountedUnlessEachThreadLoopsBeforeIt) {
  Variable* count = entry().parameters.emplace_back(program.parameter("count", integer));
  entry().body = {parallelFor(local("i"), minus(count, 2), {})};
  countLoops(kernel(), CallGraph(kernels));
  EXPECT_EQ(kernel().counted.at(&entry())[0].parameter, 1U);
  kernel().counted.clear();
  entry().body.insert(entry().body.begin(), program.statement(StmtKind::DoWhile, number(0)));
  countLoops(kernel(), CallGraph(kernels));
  EXPECT_TRUE(kernel().counted.empty());
}

TEST_F(Scheduling, OnlyALoopOverASmallLocalArrayIsUnrolled) {
  for (const int length : {4, 400}) {
    Variable* array = local(length == 4 ? "small" : "large", program.arrayOf(integer, length));
    Variable* i = local("i");
    entry().body.push_back(program.declare(array));
    append(entry().body,
           countingLoop(i, number(4),
                        {program.store(element(read(i)), program.load(program.index(at(array), read(i))))}));
  }
  unrollLoopsOverArrays(CallGraph(kernels));
  EXPECT_EQ(printed(entry()), R"({
  int small[4];
#pragma unroll
  for (int i = 0; i < 4; ++i) out[i] = small[i];
  int large[400];
  for (int i = 0; i < 4; ++i) out[i] = large[i];
}
)");
}

TEST_F(Scheduling, APointerInTheGraphLeadsToGlobalMemory) {
  Record* node = program.record("Node", {{"values", out->type}});
  Variable* object =
      entry().parameters.emplace_back(program.parameter("node", program.referenceTo(program.typeOf(node))));
  Expr* pointer = program.member(at(object), node->fields[0]);
  Expr* value = program.index(program.load(pointer), number(1));
  pointer->regions = {Region::Graph};
  value->regions = {Region::Array};
  entry().body = {program.store(element(number(0)), program.load(value))};
  markGlobalPointers(program, CallGraph(kernels));
  EXPECT_EQ(printed(entry()), R"({
  out[0] = uploaded<int>(node.values)[1];
}
)");
}

TEST_F(Scheduling, SoDoesOneInALocalCopyOfPartOfTheGraph) {
  Record* view = program.record("View", {{"values", out->type}});
  Variable* held =
      entry().parameters.emplace_back(program.parameter("held", program.referenceTo(program.typeOf(view))));
  Expr* original = at(held);
  original->regions = {Region::Graph};
  Variable* copy = local("copy", program.typeOf(view));
  Expr* value = program.index(program.load(program.member(at(copy), view->fields[0])), number(1));
  value->regions = {Region::Array};
  entry().body = {program.declare(copy, program.load(original)),
                  program.store(element(number(0)), program.load(value))};
  markGlobalPointers(program, CallGraph(kernels));
  EXPECT_NE(printed(entry()).find("uploaded<int>(copy.values)[1]"), std::string::npos);
}

TEST_F(Scheduling, OnlyLoadsFromTheGraphOfASetComeFromTheRestrictParameter) {
  const auto loadFrom = [&](Variable* pointer, Region region) {
    Expr* place = program.deref(program.cast(CastKind::InGlobalMemory, read(pointer), pointer->type));
    place->regions = {region};
    return program.load(place);
  };
  Variable* node = program.parameter("node", out->type);
  Function* both = function("both", integer, {node});
  both->body = {returning(sum(loadFrom(node, Region::Graph), loadFrom(node, Region::Array)))};
  entry().body = {program.store(element(number(0)), call(both, {read(out)}))};
  markReadOnlyGraph(program, kernels, CallGraph(kernels));
  EXPECT_FALSE(kernel().takesGraph);

  kernel().transfers.emplace_back(new Transfer())->form = Transfer::Form::Set;
  markReadOnlyGraph(program, kernels, CallGraph(kernels));
  EXPECT_TRUE(kernel().takesGraph);
  EXPECT_EQ(printed(entry()) + printed(*both), R"({
  out[0] = both(out, graph);
}
{
  return *uploaded<int>(node, graph) + *uploaded<int>(node);
}
)");
}

TEST_F(Scheduling, APointerThatEscapesDoesNotComeFromTheRestrictParameter) {
  Variable* kept = entry().parameters.emplace_back(program.parameter("kept", program.pointerTo(out->type)));
  Expr* object = program.deref(program.cast(CastKind::InGlobalMemory, read(out), out->type));
  object->regions = {Region::Graph};
  entry().body = {program.store(program.deref(read(kept)), program.addressOf(object))};
  kernel().transfers.emplace_back(new Transfer())->form = Transfer::Form::Set;
  markReadOnlyGraph(program, kernels, CallGraph(kernels));
  EXPECT_FALSE(kernel().takesGraph);
}

}  // namespace
}  // namespace inlay
