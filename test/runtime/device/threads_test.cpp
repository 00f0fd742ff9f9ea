// CUDA's own model. Every expectation here is what a GPU must give too.
#include <numeric>

#include "kernels.hpp"

namespace inlay::test {
namespace {

using testing::AllOf;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr const char* kFailures[] = {"threads.cpp:7: refused"};
constexpr glue::Header kHeaders[] = {{"tuned.cuh", R"(
template <class T>
__device__ T fromNeighbour(T value) {
  extern __shared__ T staged[];
  staged[threadIdx.x] = value;
  __syncthreads();
  return staged[threadIdx.x ^ 1];
}
)"}};

constexpr glue::Module kModule{.name = "threads.cu",
                               .text = INLAY_TEST_PREAMBLE R"(
#include "tuned.cuh"
#define CHECK(test) if (!(test)) out.data[threadIdx.x] = __LINE__
extern __shared__ __align__(16) unsigned char inlay_shared[];
__shared__ int partial[32];
constexpr unsigned kAll = 0xffffffff;

KERNEL indices(int, Span<int> out) {
  const unsigned block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  const unsigned thread = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  const unsigned i = block * blockDim.x * blockDim.y * blockDim.z + thread;
  atomicAdd(&out.data[i], i + gridDim.z);
}

KERNEL lanes(int, Span<int> out) {
  const unsigned thread = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  const int first = __shfl_sync(kAll, thread, 0);
  out.data[(threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x] = first;
}

KERNEL sum(int failing, Span<int> out) {
  int value = blockIdx.x * blockDim.x + threadIdx.x;
  for (int step = 16; step > 0; step /= 2) value += __shfl_down_sync(kAll, value, step);
  if (threadIdx.x % 32 == 0) partial[threadIdx.x / 32] = value;
  if (int(threadIdx.x) == failing) INLAY_FAIL(1);
  __syncthreads();
  if (threadIdx.x != 0) return;
  for (unsigned warp = 0; warp < blockDim.x / 32; ++warp) out.data[blockIdx.x] += partial[warp];
}

KERNEL rotate(int rounds, Span<int> out) {
  __shared__ int fixed[100];
  int* dynamic = reinterpret_cast<int*>(inlay_shared);
  int value = threadIdx.x + 1000 * blockIdx.x;
  for (int round = 0; round < rounds; ++round) {
    fixed[threadIdx.x] = value;
    __syncthreads();
    dynamic[threadIdx.x] = fixed[(threadIdx.x + 1) % blockDim.x];
    __syncthreads();
    value = dynamic[(threadIdx.x + 1) % blockDim.x];
  }
  out.data[blockIdx.x * blockDim.x + threadIdx.x] = value;
}

KERNEL swapped(int, Span<int> out) {
  const int other = fromNeighbour<int>(10 * threadIdx.x);
  out.data[threadIdx.x] = other + reinterpret_cast<volatile int*>(inlay_shared)[1];
}

KERNEL shuffles(int one, Span<int> out) {
  const int lane = threadIdx.x % 32, v = threadIdx.x * one, base = v - lane;
  CHECK(__shfl_sync(kAll, v, 5) == base + 5);
  CHECK(__shfl_sync(kAll, v, 31 - lane) == base + 31 - lane);
  CHECK(__shfl_sync(kAll, v, -one) == base + 31);
  CHECK(__shfl_sync(kAll, v, 11, 8) == v / 8 * 8 + 3);
  CHECK(__shfl_up_sync(kAll, v, 3) == (lane < 3 ? v : v - 3));
  CHECK(__shfl_up_sync(kAll, v, 3, 8) == (lane % 8 < 3 ? v : v - 3));
  CHECK(__shfl_down_sync(kAll, v, 3) == (lane > 28 ? v : v + 3));
  CHECK(__shfl_down_sync(kAll, v, 3, 16) == (lane % 16 > 12 ? v : v + 3));
  CHECK(__shfl_xor_sync(kAll, v, 6) == (v ^ 6));
  CHECK(__shfl_xor_sync(kAll, v, 8, 8) == (lane & 8 ? v ^ 8 : v));
  CHECK(__shfl_xor_sync(kAll, v + 0.5f, 1) == (v ^ 1) + 0.5f);
  CHECK(__shfl_xor_sync(kAll, v + 0.1, 1) == (v ^ 1) + 0.1);
  CHECK(__shfl_xor_sync(kAll, -(1LL << 40) * v, 1) == -(1LL << 40) * (v ^ 1));
  CHECK(__shfl_xor_sync(kAll, size_t(v) << 50, 1) == size_t(v ^ 1) << 50);
  CHECK(__shfl_xor_sync(kAll, short(-v), 1) == -(v ^ 1));
  const unsigned half = lane < 16 ? 0xffff : 0xffff0000;
  CHECK(__shfl_xor_sync(half, v, 15) == (v ^ 15));
  if (lane % 2 == 0) {
    CHECK(__shfl_xor_sync(kAll, v, 1) == v + 1);
  } else {
    CHECK(__shfl_xor_sync(kAll, v, 1) == v - 1);
  }
}

// For a block of 40, whose second warp has 8 lanes.
KERNEL votes(int one, Span<int> out) {
  const int lane = threadIdx.x % 32 * one;
  const bool whole = threadIdx.x < 32;
  const unsigned mask = whole ? kAll : 0xff;
  CHECK(__activemask() >> lane & 1);
  CHECK(__ballot_sync(mask, lane % 4 == 1) == (0x22222222 & mask));
  CHECK(__ballot_sync(kAll, 1) == mask);
  CHECK(__all_sync(mask, lane < 8) == !whole);
  CHECK(__any_sync(mask, lane == 20) == whole);
  CHECK(__match_any_sync(mask, lane / 4) == 0xfu << lane / 4 * 4);
  int same = 0;
  CHECK(__match_all_sync(mask, lane / 8, &same) == (whole ? 0 : mask) && same == !whole);
#if defined(INLAY_CPU_DEVICE) || __CUDA_ARCH__ >= 800
  CHECK(__reduce_add_sync(mask, lane) == (whole ? 496 : 28));
  CHECK(__reduce_min_sync(mask, -lane) == (whole ? -31 : -7));
  CHECK(__reduce_max_sync(mask, unsigned(-lane)) == kAll);
  CHECK(__reduce_or_sync(mask, 1u << lane) == mask);
#endif
  if (lane < 3) CHECK(__ballot_sync(7, lane != 1) == 5);
  __syncwarp(mask);
  CHECK(__syncthreads_count(lane < 10) == 18);
  CHECK(__syncthreads_and(lane < 32) && !__syncthreads_and(threadIdx.x != 39));
  CHECK(__syncthreads_or(threadIdx.x == 39) && !__syncthreads_or(lane > 40));
}

KERNEL exits(int first, Span<int> out) {
  if (int(threadIdx.x) < first || threadIdx.x >= 50) return;
  __shared__ int seen[64];
  seen[threadIdx.x] = __popc(__ballot_sync(kAll, 1));
  __syncthreads();
  out.data[threadIdx.x] = 100 * seen[first] + seen[49];
}

KERNEL owners(int, Span<int> out) { INLAY_FOR(size_t, i, out.size) out.data[i] = 100 * blockIdx.x + threadIdx.x; }
KERNEL __launch_bounds__(8) bounded(int, Span<int> out) { INLAY_FOR(size_t, i, out.size) out.data[i] = blockDim.x; }
)",
                               .headers = kHeaders,
                               .failures = kFailures};

// Different numbers make different functions.
template <int number>
void entry(int, std::span<int>) {
  neverCalled();
}
constexpr auto kIndices = entry<0>, kLanes = entry<1>, kSum = entry<2>, kRotate = entry<3>,
               kSwapped = entry<4>, kShuffles = entry<5>, kVotes = entry<6>, kExits = entry<7>,
               kOwners = entry<8>, kBounded = entry<9>, kGridless = entry<10>, kGreedy = entry<11>;

template <class Change>
glue::Kernel changed(const char* symbol, const Change& change) {
  glue::Kernel kernel = perThreadKernel(symbol);
  change(kernel);
  return kernel;
}

const bool kDefined[] = {
    defineKernel<kIndices>(kModule, changed("indices", [](auto& k) { k.synchronises = false; })),
    defineKernel<kGridless>(kModule, changed("indices", [](auto& k) { k.needsGrid = false; })),
    defineKernel<kGreedy>(kModule, changed("indices", [](auto& k) { k.sharedBytes = 50'000; })),
    defineKernel<kLanes>(kModule, perThreadKernel("lanes")),
    defineKernel<kSum>(kModule, perThreadKernel("sum")),
    defineKernel<kRotate>(kModule, changed("rotate", [](auto& k) { k.sharedBytes = 400; })),
    // The transpiler does not see into headers.
    defineKernel<kSwapped>(kModule, changed("swapped", [](auto& k) { k.synchronises = false; })),
    defineKernel<kShuffles>(kModule, perThreadKernel("shuffles")),
    defineKernel<kVotes>(kModule, perThreadKernel("votes")),
    defineKernel<kExits>(kModule, perThreadKernel("exits")),
    defineKernel<kOwners>(kModule, changed("owners", [](auto& k) { k.parallel = true; })),
    defineKernel<kBounded>(kModule, changed("bounded",
                                            [](auto& k) {
                                              k.perThread = k.synchronises = false;
                                              k.parallel = true;
                                              k.maxThreads = 8;
                                            })),
};

template <auto kernel>
std::vector<int> outputOf(const Grid& grid, std::size_t size, int argument = 1) {
  std::vector<int> out(size);
  launch<kernel>(grid, argument, out);
  return out;
}

template <auto kernel>
std::string errorFor(const Grid& grid) {
  return errorOf([&] { outputOf<kernel>(grid, 0); });
}

TEST(Threads, EachOfThreeDimensionsRunsOnce) {
  std::vector<int> expected(std::size_t{24} * 105);
  std::iota(expected.begin(), expected.end(), 4);
  EXPECT_EQ(outputOf<kIndices>({{2, 3, 4}, {3, 5, 7}}, expected.size()), expected);
}

TEST(Threads, WarpsFollowTheLinearIndex) {
  const std::vector<int> out = outputOf<kLanes>({1, {4, 6, 4}}, 96);
  for (int i = 0; i < 96; ++i) EXPECT_EQ(out[i], i / 32 * 32);
}

TEST(Threads, ReduceThroughShufflesAndSharedMemory) {
  const std::vector<int> out = outputOf<kSum>({50, 256}, 50, -1);
  for (int block = 0; block < 50; ++block) EXPECT_EQ(out[block], 256 * 256 * block + 255 * 128);
}

TEST(Threads, StaticAndDynamicSharedMemoryAreApartAndPerBlock) {
  const std::vector<int> out = outputOf<kRotate>({9, 70, 70 * sizeof(int)}, 630, 5);
  for (int i = 0; i < 630; ++i) EXPECT_EQ(out[i], i / 70 * 1000 + (i + 10) % 70);
}

TEST(Threads, AHeaderMayHaveBarriersAndItsOwnNameForDynamicMemory) {
  EXPECT_THAT(outputOf<kSwapped>({1, 4, 16}, 4), ElementsAre(20, 10, 40, 30));
}

// What is not 0 is the line of a check that failed.
TEST(Threads, Shuffle) { EXPECT_THAT(outputOf<kShuffles>({1, 64}, 64), Each(0)); }
TEST(Threads, Vote) { EXPECT_THAT(outputOf<kVotes>({1, 40}, 40), Each(0)); }

TEST(Threads, ThoseThatExitedCountAsArrived) {
  std::vector<int> expected(96);
  std::fill(&expected[5], &expected[50], 100 * 27 + 18);
  EXPECT_EQ(outputOf<kExits>({1, 96}, 96, 5), expected);
}

TEST(Threads, AFailureAmongBarriersEndsOnlyItsLaunch) {
  for (const int thread : {0, 45, 63})
    EXPECT_EQ(errorOf([&] { outputOf<kSum>({20, 64}, 20, thread); }), kFailures[0]);
  EXPECT_THAT(outputOf<kSum>({1, 64}, 1, -1), ElementsAre(63 * 32));
}

TEST(Threads, ALoopGivesThemTheIterationsOfTheirIndex) {
  EXPECT_THAT(outputOf<kOwners>({2, 3}, 8), ElementsAre(0, 1, 2, 100, 101, 102, 0, 1));
  EXPECT_THAT(outputOf<kOwners>({2, 3}, 2), ElementsAre(0, 1));
}

TEST(Geometry, AGridIsNeededOnlyIfTheKernelSaysSo) {
  std::vector<int> out(2);
  EXPECT_THAT(errorOf([&] { launch<kIndices>(0, out); }),
              AllOf(HasSubstr("'indices'"), HasSubstr("inlay::Grid")));
  launch<kGridless>(0, out);
  EXPECT_THAT(out, ElementsAre(1, 0));
}

TEST(Geometry, HasTheSameLimitsOnEveryDevice) {
  EXPECT_EQ(errorFor<kIndices>({1, 1025}), "the Grid has 1025 threads per block; the limit is 1024");
  EXPECT_EQ(errorFor<kIndices>({1, {1, 1, 65}}),
            "the Grid has 1 x 1 x 65 threads per block; the limit in z is 64");
  EXPECT_EQ(errorFor<kIndices>({{1, 65536}, 1}), "the Grid has 1 x 65536 blocks; the limit in y is 65535");
  EXPECT_EQ(errorFor<kIndices>({{1, 1, 65536}, 1}),
            "the Grid has 1 x 1 x 65536 blocks; the limit in z is 65535");
  EXPECT_EQ(errorFor<kIndices>({1LL << 31, 1}),
            "the Grid has 2147483648 blocks; the limit in x is 2147483647");
  EXPECT_THAT(errorFor<kIndices>({{1, 0}, 1}), HasSubstr("must be at least 1"));
  EXPECT_EQ(errorFor<kOwners>({{2, 2}, 1}),
            "the Grid has 2 x 2 blocks; 'owners' has a parallel_for, which needs one dimension");
  EXPECT_THAT(errorFor<kOwners>({1, {2, 2}}), HasSubstr("needs one dimension"));
  EXPECT_THAT(errorFor<kOwners>({1 << 30, 2}), HasSubstr("at most 1073741824 threads in all"));
}

TEST(Geometry, StaticAndDynamicSharedMemoryCountTogether) {
  EXPECT_THAT(outputOf<kRotate>({1, 2, 48752}, 2), ElementsAre(0, 1));
  EXPECT_EQ(errorFor<kRotate>({1, 2, 48753}),
            "the Grid has 48753 bytes of shared memory per block, and 'rotate' declares 400 more; the limit "
            "is 49152");
  EXPECT_EQ(errorFor<kGreedy>({1, 1}),
            "'indices' declares 50000 bytes of shared memory per block; the limit is 49152");
}

TEST(Geometry, StaysWithinTheLaunchBounds) {
  std::vector<int> out(100);
  launch<kBounded>(0, out);
  EXPECT_THAT(out, Each(AllOf(testing::Ge(1), testing::Le(8))));
  EXPECT_EQ(errorFor<kBounded>({1, {3, 3}}),
            "the Grid has 3 x 3 threads per block; the launch bounds of 'bounded' allow 8");
}

}  // namespace
}  // namespace inlay::test
