// What the CPU device makes of threads that would hang a GPU, or that CUDA leaves open.
#include "kernels.hpp"

namespace inlay::test {
namespace {

using testing::AllOf;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr glue::Header kHeaders[] = {{"tuned/wait.cuh", "\n__device__ void wait() { __syncthreads(); }\n"}};
constexpr glue::Barrier kBarriers[] = {
    {2, 2, "not the header's"}, {7, 7, "reduce.cpp:31"}, {9, 10, "reduce.cpp:35"}};

constexpr glue::Module kModule{.name = "waits.cu",
                               .text = R"(#include "tuned/wait.cuh"
template <class T> struct Span { T* data; size_t size; };
extern "C" __global__ void waits(int mode, Span<int> out) {
  const unsigned t = threadIdx.x;
  if (mode == 0 && blockIdx.x == 3) {
    if (t < 16 || t == 40) {
      __syncthreads();
    } else {
      out.data[0] = __syncthreads_count(t) +
                    1;
    }
  }
  if (mode == 1) {
    if (t % 2 == 0) __syncwarp();  // misleading.cpp:99
    wait();
  }
  if (mode == 2) __shfl_sync(t < 2 ? 3 + 4 * t : 4, 1, 0);
  if (mode == 3) __syncwarp(1);
  if (mode == 4) __shfl_sync(~0U, 1, 0, 12);
  if (mode == 5) {
    if (t >= 2) out.data[t] = __activemask();
    out.data[t] += 100 * __activemask();
  }
  if (mode == 6) out.data[t] = __syncthreads_count(1);
}
)",
                               .headers = kHeaders,
                               .barriers = kBarriers};

void waits(int, std::span<int>) { neverCalled(); }

const bool kDefined = defineKernel<waits>(kModule, perThreadKernel("waits"));

std::vector<int> outputOf(const Grid& grid, int mode) {
  std::vector<int> out(grid.threads.x);
  launch<waits>(grid, mode, out);
  return out;
}

TEST(Deadlock, NamesThePlacesInTheSource) {
  EXPECT_EQ(errorOf([] { outputOf({8, 64}, 0); }),
            "deadlock: the threads of block 3 of 'waits' wait at different barriers\n"
            "reduce.cpp:31: threads 0-15, 40 wait in __syncthreads\n"
            "reduce.cpp:35: threads 16-39, 41-63 wait in __syncthreads_count");
  EXPECT_THAT(outputOf({1, 1024}, 6), Each(1024));
}

TEST(Deadlock, OtherwiseNamesThoseInTheCudaText) {
  EXPECT_EQ(errorOf([] { outputOf({{1, 1}, 12}, 1); }),
            "deadlock: the threads of block 0 of 'waits' wait at different barriers\n"
            "waits.cu:14: threads 0, 2, 4, 6 and 2 more wait in __syncwarp with the mask 0xffffffff\n"
            "tuned/wait.cuh:2: threads 1, 3, 5, 7 and 2 more wait in __syncthreads");
}

TEST(Deadlock, ComesOfMasksThatDisagree) {
  EXPECT_THAT(errorOf([] { outputOf({1, 3}, 2); }),
              AllOf(HasSubstr("thread 0 waits in __shfl_sync with the mask 0x00000003"),
                    HasSubstr("thread 1 waits in __shfl_sync with the mask 0x00000007")));
}

TEST(Warp, AWrongMaskOrWidthIsAnError) {
  EXPECT_EQ(
      errorOf([] { outputOf({1, 2}, 3); }),
      "waits.cu:18: thread 1 of block 0 of 'waits' calls __syncwarp with the mask 0x00000001, which leaves "
      "out its own lane");
  EXPECT_THAT(errorOf([] { outputOf({1, 2}, 4); }), HasSubstr("a width of 12"));
}

TEST(Warp, ActiveLanesAreThoseOfTheBranch) {
  EXPECT_THAT(outputOf({1, 4}, 5), ElementsAre(1500, 1500, 1512, 1512));
}

}  // namespace
}  // namespace inlay::test
