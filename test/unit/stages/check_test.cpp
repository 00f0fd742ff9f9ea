#include "analysis/regions.hpp"
#include "check/accesses.hpp"
#include "check/growth.hpp"
#include "check/parallel_loops.hpp"
#include "support/limits.hpp"
#include "trees.hpp"

namespace inlay {
namespace {

class Check : public Trees {
 protected:
  Check() {
    Transfer* pointer = kernel().transfers.emplace_back(new Transfer()).get();
    pointer->form = Transfer::Form::Pointer;
    pointer->type = out->type;
    pointer->element = kernel().transfers.emplace_back(new Transfer()).get();
    pointer->element->type = integer;
    kernel().arguments = {{out, out, pointer}};
  }

  /// A call of a function with one parallel loop, as inlay::parallel_for is.
  Stmt* fill() {
    Variable* target = program.parameter("target", out->type);
    Variable* i = local("i");
    Function* loop = function("fill", program.voidType(), {target});
    loop->body = {
        parallelFor(i, number(4), {program.store(program.index(read(target), read(i)), number(1))})};
    return program.evaluate(call(loop, {read(out)}));
  }

  AccessFindings checked() {
    return checkAccesses(kernel(), countParallelLoops(kernel(), diagnostics), {}, {}, diagnostics);
  }
};

TEST_F(Check, ThreadsShareOneLoop) {
  entry().body = {fill()};
  EXPECT_EQ(checked().parallelism, Parallelism::OneLoop);
  EXPECT_TRUE(checked().accesses.of(*kernel().arguments[0].transfer).isWritten);
}

TEST_F(Check, ASecondLoopNeedsPhases) {
  entry().body = {fill(), fill()};
  EXPECT_EQ(checked().parallelism, Parallelism::Phases);
}

TEST_F(Check, SoDoesAWriteOutsideTheLoop) {
  entry().body = {fill(), program.store(element(number(0)), number(2))};
  EXPECT_EQ(countParallelLoops(kernel(), diagnostics), Parallelism::OneLoop);
  EXPECT_EQ(checked().parallelism, Parallelism::Phases);
}

TEST_F(Check, ALocalThatIterationsWriteIsSharedThroughPhases) {
  Variable* total = local("total");
  entry().body = {program.declare(total, number(0)),
                  parallelFor(local("i"), number(4), {program.evaluate(program.increment(at(total)))})};
  const AccessFindings found = checked();
  EXPECT_EQ(found.parallelism, Parallelism::Phases);
  ASSERT_EQ(found.sharedLocals.size(), 1U);
  EXPECT_EQ((*found.sharedLocals.begin())->variable, total);
}

TEST_F(Check, ALoopInsideAnotherBecomesSerial) {
  Variable* target = program.parameter("target", out->type);
  Variable* j = local("j");
  Function* row = function("row", program.voidType(), {target});
  row->body = {parallelFor(j, number(2), {program.store(program.index(read(target), read(j)), number(1))})};
  Expr* nested = call(row, {read(out)});
  entry().body = {parallelFor(local("i"), number(4), {program.evaluate(nested)})};
  serialiseNestedLoops(program, kernels);
  EXPECT_EQ(printed(*nested->function), R"({
  {
    for (int j = 0; j < 2; ++j) target[j] = 1;
  }
}
)");
}

TEST_F(Check, CallsThatDoubleOnTheWayToALoopAreTooMany) {
  Function* callee = function("loop", program.voidType(), {});
  callee->body = {parallelFor(local("i"), number(4), {})};
  for (int level = 0; level < 20; ++level) {
    Function* caller = function("twice", program.voidType(), {});
    caller->body = {program.evaluate(call(callee, {})), program.evaluate(call(callee, {}))};
    callee = caller;
  }
  entry().body = {program.evaluate(call(callee, {}))};
  EXPECT_THROW(checkGrowthOfPhases(kernel()), LimitError);
}

TEST_F(Check, EachAccessGetsTheRegionsOfAllItsCalls) {
  Variable* target = program.parameter("target", program.referenceTo(integer));
  Function* clear = function("clear", program.voidType(), {target});
  Expr* either = at(target);
  clear->body = {program.store(either, number(0))};
  Variable* own = local("own");
  Expr* inArray = element(number(0));
  entry().body = {program.declare(own), program.evaluate(call(clear, {at(own)})),
                  program.evaluate(call(clear, {inArray}))};
  const AccessFindings found = checked();
  const RegionMap regions = findRegions(kernel(), found.pointsTo, found.accesses, {});
  EXPECT_EQ(regions.at(inArray), Regions{Region::Array});
  EXPECT_EQ(regions.at(either), (Regions{Region::Local, Region::Array}));
}

}  // namespace
}  // namespace inlay
