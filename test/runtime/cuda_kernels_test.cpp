// What the CUDA device asks of the driver for phases, explicit grids and recursion.
#include <algorithm>

#include "cuda/compiler.hpp"
#include "kernels.hpp"
#include "stand_in_driver.hpp"

namespace inlay::test {
namespace {

using testing::AllOf;
using testing::Ge;
using testing::HasSubstr;
using testing::Lt;

constexpr glue::Module kModule{.name = "kernels.cu", .text = INLAY_TEST_PREAMBLE R"(
KERNEL countDown(int n, int* frame) {
  frame[1] = frame[0] == 0 ? n : frame[1] - 1;
  frame[0] = frame[1] > 0;
}
KERNEL idle(int, int*) {}
KERNEL everyThread(int, Span<int>) {}

#define FRAME(ints) volatile int room[ints]; room[n % ints] = n
__device__ __noinline__ int leaf(int n) { FRAME(10000); return room[n / 2]; }
__device__ __noinline__ void pong(int n, int* out);
__device__ __noinline__ int ping(int n, int* out) { FRAME(100); if (n > 0) pong(n - 1, out); return room[n / 2] + leaf(n); }
__device__ __noinline__ void pong(int n, int* out) { FRAME(200); *out += ping(n, out); *out += room[n / 2]; }
KERNEL mutual(int n, Span<int> out) { ping(n, out.data); }
)"};

void countDown(int) { neverCalled(); }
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

constexpr const char* kLoops[] = {"idle"};
const bool kDefined[] = {
    defineKernel<countDown>(kModule, {.symbol = "countDown",
                                      .variant = "",
                                      .arguments = taking({anInt()}),
                                      .loops = kLoops,
                                      .frameSize = 8}),
    defineKernel<everyThread>(kModule, perThreadKernel("everyThread")),
    defineMutual<10>(),
    defineMutual<100>(),
    defineMutual<250>(),
};

TEST(Cuda, WaitsOnceForEachLoopAndSerialKernel) {
  std::vector<std::string>& calls = standInDriver().calls;
  launch<countDown>(0);
  calls.clear();
  launch<countDown>(10);
  EXPECT_EQ(std::ranges::count(calls, "cuLaunchKernel"), 21);
  EXPECT_EQ(std::ranges::count(calls, "cuMemcpyDtoH_v2") + std::ranges::count(calls, "cuStreamSynchronize"),
            11);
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

TEST(Cuda, AStackThatTheDriverRefusesNamesTheSetting) {
  EXPECT_THAT(
      errorOf([] { launch<mutual<250>>(0, {}); }),
      AllOf(HasSubstr("depth of 250"), HasSubstr("'recursion_limit'"), HasSubstr("cuCtxSetLimit failed")));
}

}  // namespace
}  // namespace inlay::test
