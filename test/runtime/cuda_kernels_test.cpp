// What the CUDA device asks of the driver for phases, explicit grids and recursion.
#include <algorithm>
#include <utility>

#include "cuda/compiler.hpp"
#include "kernels.hpp"
#include "launch/registry.hpp"
#include "stand_in_driver.hpp"

namespace inlay::test {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::FieldsAre;
using testing::Ge;
using testing::HasSubstr;
using testing::Le;
using testing::Lt;
using testing::Not;

constexpr glue::Module kModule{.name = "kernels.cu", .text = INLAY_TEST_PREAMBLE R"(
// Runs the loops that the digits of `script` name, from the lowest, `times` times over.
struct Frame { int due, rest, left; };
KERNEL follow(int script, int times, Frame& frame, int launched) {
  if (launched != 0 && launched != frame.due) return;
  if (launched == 0) frame = {0, 0, times};
  if (frame.rest == 0 && frame.left-- > 0) frame.rest = script;
  frame.due = frame.rest % 10;
  frame.rest /= 10;
}
KERNEL one(int, int, Frame&) {}
KERNEL two(int, int, Frame&) {}
KERNEL three(int, int, Frame&) {}
KERNEL everyThread(int, Span<int>) {}

struct Queue { size_t* next; size_t finished, room, count; };
KERNEL queued(int steps, Queue queue) {
  for (size_t step = queue.finished; step < steps && queue.room-- > 0; ++step) *queue.next++ = 1, *queue.next++ = step;
  *queue.next = 0;
}
KERNEL oneStep(int, size_t) {}
KERNEL restricted(Span<const int>, Span<int>) {}

#define FRAME(ints) volatile int room[ints]; room[n % ints] = n
__device__ __noinline__ int leaf(int n) { FRAME(10000); return room[n / 2]; }
__device__ __noinline__ void pong(int n, int* out);
__device__ __noinline__ int ping(int n, int* out) { FRAME(100); if (n > 0) pong(n - 1, out); return room[n / 2] + leaf(n); }
__device__ __noinline__ void pong(int n, int* out) { FRAME(200); *out += ping(n, out); *out += room[n / 2]; }
KERNEL mutual(int n, Span<int> out) { ping(n, out.data); }
)"};

template <int copy>
void follow(int, int) {
  neverCalled();
}
void everyThread(int, std::span<int>) { neverCalled(); }
template <unsigned limit>
void mutual(int, std::span<int>) {
  neverCalled();
}

template <unsigned limit>
bool defineMutual() {
  return defineKernel<mutual<limit>>(kModule, {.symbol = "mutual",
                                               .variant = "",
                                               .arguments = taking({anInt(), writtenInts()}),
                                               .recursionLimit = limit});
}

void queued(int) { neverCalled(); }
void restricted(std::span<const int>, std::span<int>) { neverCalled(); }

constexpr const char* kSteps[] = {"oneStep"};
constexpr glue::QueuedValue kQueued[] = {{1, sizeof(std::size_t)}};
const bool kOthersDefined[] = {
    defineKernel<queued>(kModule, {.symbol = "queued",
                                   .variant = "",
                                   .arguments = taking({anInt()}),
                                   .loops = kSteps,
                                   .sequencing = glue::Sequencing::Queued,
                                   .queued = kQueued}),
    defineKernel<restricted>(
        kModule, {.symbol = "restricted",
                  .variant = "",
                  .arguments = taking({{"in", sequence<std::span<const int>>(), false}, writtenInts()}),
                  .restricts = true})};

TEST(Queued, TakesOneLaunchForEachStepAndWaitsOnceForAThousand) {
  for (const auto& [steps, waits] : {std::pair{1000, 2}, {5000, 5}}) {
    std::vector<std::string>& calls = standInDriver().calls;
    calls.clear();
    launch<queued>(steps);
    EXPECT_EQ(std::ranges::count(calls, "cuStreamSynchronize"), waits);
    EXPECT_EQ(std::ranges::count(calls, "cuLaunchKernel"), steps + waits);
  }
}

TEST(Restricted, IsCompiledAgainOnlyForArraysThatOverlap) {
  const auto hasOtherBuild = [] {
    return std::ranges::any_of(runtime::loadedSources(),
                               [](const auto& source) { return source.module->mayOverlap; });
  };
  std::vector<int> values(8);
  Buffer<int> buffer(8);
  launch<restricted>(std::span(values).first(4), std::span(values).last(4));
  launch<restricted>(values, buffer);
  EXPECT_FALSE(hasOtherBuild());
  launch<restricted>(buffer, buffer);
  EXPECT_TRUE(hasOtherBuild());
}

constexpr const char* kLoops[] = {"one", "two", "three"};

// Each copy has its own memory of earlier launches.
template <int copy>
bool defineFollow(unsigned maxThreads = 0, glue::Sequencing sequencing = glue::Sequencing::Guessed) {
  return defineKernel<follow<copy>>(kModule, {.symbol = "follow",
                                              .variant = "",
                                              .arguments = taking({anInt(), anInt()}),
                                              .maxThreads = maxThreads,
                                              .loops = kLoops,
                                              .frameSize = 12,
                                              .sequencing = sequencing});
}

const bool kDefined[] = {
    defineFollow<0>(),
    defineFollow<1>(),
    defineFollow<2>(),
    defineFollow<3>(100),
    defineFollow<4>(0, glue::Sequencing::InOrder),
    defineKernel<everyThread>(kModule, perThreadKernel("everyThread")),
    defineMutual<10>(),
    defineMutual<100>(),
    defineMutual<250>(),
    defineMutual<1000>(),
};

struct Cost {
  std::ptrdiff_t waits;
  std::ptrdiff_t loops;  // that were launched
};

template <int copy>
Cost costOf(int script, int times) {
  std::vector<std::string>& calls = standInDriver().calls;
  calls.clear();
  launch<follow<copy>>(script, times);
  return {std::ranges::count(calls, "cuStreamSynchronize") + std::ranges::count(calls, "cuMemcpyDtoH_v2"),
          std::ranges::count(calls, "cuLaunchKernel") / 2};
}

TEST(Guesses, PhasesThatRepeatTheLastLaunchsWaitOnce) {
  EXPECT_THAT(costOf<0>(21, 1), FieldsAre(3, 2));
  EXPECT_THAT(costOf<0>(21, 1), FieldsAre(1, 2));
  EXPECT_THAT(standInDriver().calls, Not(Contains(HasSubstr("Alloc"))));
  costOf<0>(13, 1);
  costOf<0>(13, 1);
  EXPECT_THAT(costOf<0>(13, 1), FieldsAre(1, 2));
}

TEST(Guesses, AreNotNeededForPhasesInOrder) {
  EXPECT_THAT(costOf<4>(31, 1), FieldsAre(1, 3));
  EXPECT_THAT(standInDriver().calls, Not(Contains(HasSubstr("DtoH"))));
}

TEST(Guesses, ALongLoopWaitsAboutTenTimesAndLearnsItsLength) {
  for (const int script : {1, 21, 321}) {
    SCOPED_TRACE(script);
    const int loops = static_cast<int>(std::to_string(script).size());
    const int times = 1000 / loops;
    for (int round = 0; round < 3; ++round)
      EXPECT_THAT(costOf<1>(script, times), FieldsAre(Le(16), Le(1000 + 255)));
    EXPECT_THAT(costOf<1>(script, times), FieldsAre(Le(12), Le(1070)));
  }
}

TEST(Guesses, WasteLittleWhenTheyAreWrong) {
  costOf<2>(1, 1000);
  EXPECT_THAT(costOf<2>(1, 2).loops, Le(20));
  EXPECT_THAT(costOf<2>(21111111, 20).loops, Le(3 * 160));
  EXPECT_THAT(costOf<2>(313221, 20).loops, Le(3 * 120));
}

/// The threads in a block of the first loop.
template <int copy>
unsigned loopThreads(const Grid& grid) {
  unsigned threads = 0;
  StandInDriver& driver = standInDriver();
  const auto play = driver.play;
  driver.play = [&](const DriverModule& module, const DriverLaunch& launch, void** parameters) {
    if (launch.symbol == "one") threads = launch.threads[0];
    EXPECT_LE(std::uint64_t{launch.blocks[0]} * launch.threads[0], 1U << 30);
    return play(module, launch, parameters);
  };
  launch<follow<copy>>(grid, 1, 1);
  driver.play = play;
  return threads;
}

TEST(Cuda, LoopsBetweenPhasesGetWholeWarps) {
  EXPECT_EQ(loopThreads<2>(Grid{1 << 30, 1}), 32U);
  EXPECT_EQ(loopThreads<2>(Grid{2, {5, 7}}), 64U);
  EXPECT_EQ(loopThreads<2>(Grid{2, 1000}), unsigned{StandInDriver::kMaxThreads});
  EXPECT_EQ(loopThreads<3>(Grid{2, 100}), 96U);
}

TEST(Cuda, AnExplicitGridIsNeverLoweredToSuitTheRegisters) {
  EXPECT_EQ(
      errorOf([] { launch<everyThread>(Grid{1, {32, 32}}, 0, {}); }),
      "the Grid has 1024 threads per block, but the registers that 'everyThread' uses allow 768; launch "
      "fewer, or mark the entry point INLAY_LAUNCH_BOUNDS(1024)");
}

TEST(Cuda, CountsOnlyTheFramesInCyclesForEachLevel) {
  for (const int architecture : {75, 90, 120}) {
    const runtime::cuda::StackUse use = runtime::cuda::compile(kModule, architecture).stackUses.at("mutual");
    EXPECT_THAT(use.once, AllOf(Ge(40'000), Lt(41'000)));
    EXPECT_THAT(use.perLevel, AllOf(Ge(1200), Lt(2000)));
  }
}

TEST(Cuda, RaisesTheStackAndNeverLowersIt) {
  int out[1] = {};
  launch<mutual<100>>(0, out);
  const std::size_t raised = standInDriver().stackBytes;
  EXPECT_GE(raised, 40'000 + 101 * 1200);
  launch<mutual<10>>(0, out);
  EXPECT_EQ(standInDriver().stackBytes, raised);
}

TEST(Cuda, AStackThatTheDriverClampsIsAnError) {
  StandInDriver& driver = standInDriver();
  driver.stackBytes = 1024;
  driver.clampedStackBytes = 2048;
  EXPECT_THAT(errorOf([] { launch<mutual<10>>(0, {}); }), HasSubstr("(the driver gives 2048)"));
  driver.clampedStackBytes = StandInDriver::kMaxStackBytes;
}

TEST(Cuda, AStackThatTheDriverRefusesNamesTheSetting) {
  EXPECT_THAT(
      errorOf([] { launch<mutual<250>>(0, {}); }),
      AllOf(HasSubstr("depth of 250"), HasSubstr("'recursion_limit'"), HasSubstr("cuCtxSetLimit failed")));
}

std::size_t stackFor(unsigned limit) {
  return runtime::cuda::stackBytes(
      runtime::cuda::compile(kModule, 90).stackUses,
      {.symbol = "mutual", .variant = "", .arguments = {}, .recursionLimit = limit});
}

/// A device with the default stack and little free memory.
class ScarceMemory : public testing::Test {
 protected:
  static constexpr std::size_t kThreads = StandInDriver::kResidentThreads;

  void SetUp() override {
    releaseKeptMemory();
    driver.stackBytes = 1024;
    driver.calls.clear();
  }

  void TearDown() override {
    releaseKeptMemory();
    driver.freeBytes += taken_;
    driver.localBytes = 0;
  }

  void leave(std::size_t bytes) { taken_ += std::exchange(driver.freeBytes, bytes) - bytes; }

  StandInDriver& driver = standInDriver();

 private:
  std::size_t taken_ = 0;
};

TEST_F(ScarceMemory, StacksThatCannotBeReservedAreNotAskedFor) {
  const std::size_t room = stackFor(37) * kThreads;
  leave(room);
  EXPECT_EQ(errorOf([] { launch<mutual<100>>(0, {}); }),
            "the device cannot give each thread of 'mutual' a stack of " + std::to_string(stackFor(100)) +
                " bytes, which recursion to a depth of 100 may need; lower 'recursion_limit' in the "
                "configuration to 37 "
                "or less (its 2048 resident threads would take " +
                std::to_string(stackFor(100) * kThreads) + " bytes, and it has " + std::to_string(room) +
                " for them)");
  EXPECT_THAT(driver.calls, Not(Contains("cuCtxSetLimit")));
  EXPECT_EQ(errorOf([] { launch<mutual<10>>(0, {}); }), "(no error)");
}

TEST_F(ScarceMemory, LargerStacksTakeThePlaceOfThePresentOnes) {
  leave(stackFor(100) * kThreads);
  launch<mutual<10>>(0, {});
  launch<mutual<100>>(0, {});
  EXPECT_EQ(driver.stackBytes, stackFor(100));
}

TEST_F(ScarceMemory, NoLimitIsSuggestedIfNoneFits) {
  leave(stackFor(1) * kThreads - 1);
  EXPECT_THAT(errorOf([] { launch<mutual<10>>(0, {}); }), HasSubstr("no 'recursion_limit' is low enough"));
}

TEST_F(ScarceMemory, TheSuggestedLimitAlsoFitsTheMemoryWhenCudaAllowsNoSuchStack) {
  leave(stackFor(50) * kThreads);
  EXPECT_THAT(errorOf([] { launch<mutual<1000>>(0, {}); }), HasSubstr("to 50 or less (CUDA allows 524288)"));
}

TEST_F(ScarceMemory, ALaunchThatIsRefusedNamesItsLocalMemory) {
  leave(std::size_t{64} << 20);
  driver.localBytes = 65536;
  EXPECT_THAT(errorOf([] { launch<everyThread>(Grid{1, 1}, 0, {}); }),
              AllOf(HasSubstr("kernel 'everyThread': cuLaunchKernel failed"),
                    HasSubstr("each thread has 65536 bytes of local memory, which is 134217728 for the "
                              "device's 2048 resident"),
                    HasSubstr("lower 'recursion_limit'")));
  driver.localBytes = 1024;
  EXPECT_EQ(errorOf([] { launch<everyThread>(Grid{1, 1}, 0, {}); }), "(no error)");
}

}  // namespace
}  // namespace inlay::test
