#include "analysis/addresses.hpp"
#include "analysis/effects.hpp"
#include "analysis/liveness.hpp"
#include "trees.hpp"

namespace inlay {
namespace {

using Analysis = Trees;

TEST_F(Analysis, ACycleOfCallsIsFound) {
  Function* even = function("even", program.voidType(), {});
  Function* odd = function("odd", program.voidType(), {});
  even->body = {program.evaluate(call(odd, {}))};
  odd->body = {program.evaluate(call(even, {}))};
  entry().body = {program.evaluate(call(even, {}))};
  const CallGraph graph(kernels);
  EXPECT_TRUE(graph.shareCycle(even, odd));
  EXPECT_FALSE(graph.isRecursive(&entry()));
  EXPECT_EQ(graph.callCount(even), 2U);
}

TEST_F(Analysis, OnlyTheMembersThatAreReadLaterAreLive) {
  Record* pair = program.record("Pair", {{"first", integer}, {"second", integer}});
  Variable* both = local("both", program.typeOf(pair));
  Variable* overwritten = local("overwritten");
  Stmt* point = program.store(element(number(0)), read(overwritten));
  entry().body = {program.declare(both, program.zero(both->type)), program.declare(overwritten, number(1)),
                  point,
                  program.store(at(overwritten), program.load(program.member(at(both), pair->fields[1]))),
                  program.store(element(number(1)), read(overwritten))};
  const Live live = liveAfter(entry().body, {point}).at(point);
  EXPECT_EQ(live.parts, (Parts{{out}, {both, {pair->fields[1]}}}));
}

TEST_F(Analysis, AnAddressEscapesOnlyThroughACalleeThatStoresIt) {
  Variable* lent = program.parameter("lent", program.referenceTo(integer));
  Function* bump = function("bump", program.voidType(), {lent});
  bump->body = {program.evaluate(program.increment(at(lent)))};
  Variable* given = program.parameter("given", program.referenceTo(integer));
  Variable* home = program.parameter("home", program.referenceTo(out->type));
  Function* keep = function("keep", program.voidType(), {given, home});
  keep->body = {program.store(at(home), program.addressOf(at(given)))};
  Variable* bumped = local("bumped");
  Variable* kept = local("kept");
  entry().body = {program.declare(bumped, number(0)), program.declare(kept, number(0)),
                  program.evaluate(call(bump, {at(bumped)})),
                  program.evaluate(call(keep, {at(kept), at(out)}))};
  const AddressFlow flow = Addresses(CallGraph(kernels)).flowIn(entry());
  EXPECT_EQ(flow.of({bumped}), (Exposure{.isWritten = true}));
  EXPECT_EQ(flow.of({kept}), (Exposure{.isStored = true}));
}

TEST_F(Analysis, AWriteThroughAPointerConflictsWithAReadThroughOne) {
  Variable* own = local("own");
  Stmt* writing = program.store(element(number(0)), number(1));
  entry().body = {program.declare(own, number(0)), writing};
  Usage usage(entry(), nullptr);
  EXPECT_TRUE(usage.effects(*writing).conflictsWith(usage.effects(program.load(element(number(1))))));
  EXPECT_FALSE(usage.effects(*writing).conflictsWith(usage.effects(read(own))));
}

}  // namespace
}  // namespace inlay
