// Several phases, constant memory, recursion, and entry points that are known by their identity.
#include <pthread.h>

#include <thread>

#include "kernels.hpp"

namespace inlay::test {
namespace {

using testing::AllOf;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr const char* kFailures[] = {"a.cpp:1: in the loop", "a.cpp:2: between loops", "a.cpp:3: too deep"};

constexpr glue::Module kModule{.name = "phases.cu",
                               .text = INLAY_TEST_PREAMBLE R"(
struct Frame { int due, round; unsigned threads; };
__constant__ int weights[3];

// Each round adds the round's number and then doubles. A negative n fails in round 2.
KERNEL rounds(int n, Span<int> out, int* result, Frame* frame, int launched) {
  if (launched != 0 && launched != frame->due) return;
  frame->due = 0;
  if (INLAY_FAILED) return;
  if (launched == 0) frame->round = 0;
  if (launched == 1) {
    if (n == -2 && frame->round == 2) INLAY_FAIL(2);
    frame->due = 2;
    return;
  }
  atomicAdd(&out.data[0], 1000);
  frame->due = n < 0 || frame->round < n ? 1 : 0;
  ++frame->round;
  *result = size_t(frame) % 256 + (n == 0 ? 0 : frame->threads);
}
KERNEL add(int n, Span<int> out, int*, Frame* frame) {
  if (frame->due != 1) return;
  if (n == -1 && frame->round == 2) INLAY_FAIL(1);
  INLAY_FOR(size_t, i, out.size - 1) out.data[i + 1] += frame->round;
}
KERNEL twice(int, Span<int> out, int*, Frame* frame) {
  if (frame->due != 2) return;
  INLAY_FOR(size_t, i, out.size - 1) out.data[i + 1] = out.data[i + 1] * 2 % 1000;
  INLAY_FOR(int, once, 1) frame->threads = blockDim.x;
}

KERNEL weigh(int n, Span<int> out) { INLAY_FOR(size_t, i, out.size) out.data[i] = n * weights[i % 3]; }

__device__ int inner(int n, int limit, int depth) {
  if (depth > limit) INLAY_FAIL(3);
  volatile int room[16];
  room[n % 16] = 1;
  return n == 0 ? 0 : inner(n - 1, limit, depth + 1) + room[n % 16];
}
__device__ int outer(int n, int all, int limit, int depth) {
  if (depth > limit) INLAY_FAIL(3);
  volatile int room[64];
  room[n % 64] = 1;
  return n == 0 ? inner(all, limit, 0) : outer(n - 1, all, limit, depth + 1) + room[n % 64];
}
KERNEL recurse(int n, int limit, Span<int> out) {
  out.data[threadIdx.x] = outer(n, n, limit, 0);
  __syncthreads();
}
)",
                               .failures = kFailures};

using Ints = std::span<int>;
using Weights = std::array<int, 3>;

int rounds(int, Ints) { neverCalled(); }
void weigh(int, const Weights&, Ints) { neverCalled(); }
template <unsigned limit>
void recurse(int, int, Ints) {
  neverCalled();
}

constexpr const char* kLoops[] = {"add", "twice"};

const glue::Kernel kWeigh{
    .symbol = "weigh",
    .variant = "",
    .arguments = taking({anInt(), {"weights", bytes<Weights>(), true, "weights"}, writtenInts()}),
    .parallel = true};

template <unsigned limit>
bool defineRecursion() {
  glue::Kernel kernel = perThreadKernel("recurse");
  kernel.arguments = taking({anInt(), anInt(), writtenInts()});
  kernel.recursionLimit = limit;
  return defineKernel<recurse<limit>>(kModule, kernel);
}

bool defineIdentities() {
  const glue::EntryPoint* entry = &entryPoint(kModule, {kWeigh});
  for (const char* identity : {"map<once>", "map<once>", "map<Local>"})
    glue::registerEntryPoint(identity, *entry);
  glue::registerEntryPoint("map<Local>", entryPoint(kModule, {kWeigh}));
  return true;
}

const bool kDefined[] = {
    defineKernel<rounds>(kModule, {.symbol = "rounds",
                                   .variant = "",
                                   .arguments = taking({anInt(), writtenInts()}),
                                   .resultSize = sizeof(int),
                                   .canFail = true,
                                   .loops = kLoops,
                                   .frameSize = 12}),
    defineKernel<weigh>(kModule, kWeigh),
    defineRecursion<64>(),
    defineRecursion<10'000>(),
    defineRecursion<4'000'000'000>(),
    defineIdentities(),
};

TEST(Phases, RunInTheOrderThatTheSerialKernelChooses) {
  std::vector<int> out(5000);
  EXPECT_GE(launch<rounds>(3, out), 1);
  EXPECT_EQ(out[0], 4000);
  EXPECT_THAT(Ints(out).subspan(1), Each(((1 * 2 + 2) * 2 + 3) * 2));
}

TEST(Phases, GiveTheGridToTheLoopsOnly) {
  std::vector<int> out(2);
  EXPECT_EQ(launch<rounds>(Grid{3, {4, 5}}, 1, out), deviceName() == "cpu" ? 20 : 32);
  EXPECT_THAT(out, ElementsAre(2000, 2));
  EXPECT_EQ(launch<rounds>(0, out), 0);
  EXPECT_THAT(out, ElementsAre(3000, 2));
}

TEST(Phases, AreTheSameWhateverRanBefore) {
  for (const int count : {300, 300, 1, 1, 0, 17, 300, 2}) {
    int expected = 0;
    for (int round = 1; round <= count; ++round) expected = (expected + round) * 2 % 1000;
    Buffer<int> out(2);
    launch<rounds>(count, out);
    EXPECT_THAT(out.toVector(), ElementsAre(1000 * (count + 1), expected));
  }
}

TEST(Phases, EndAtAFailure) {
  Buffer<int> out(2);
  launch<rounds>(50, out);  // so that the failures fall within batches
  out = Buffer<int>(2);
  EXPECT_EQ(errorOf([&] { launch<rounds>(-1, out); }), kFailures[0]);
  EXPECT_THAT(out.toVector(), ElementsAre(2000, 2));
  out = Buffer<int>(2);
  EXPECT_EQ(errorOf([&] { launch<rounds>(-2, out); }), kFailures[1]);
  EXPECT_THAT(out.toVector(), ElementsAre(2000, 4));
}

TEST(ConstantMemory, IsEachLaunchsOwnAmongThreads) {
  std::vector<std::jthread> threads;
  for (const int mine : {1, 2, 3, 4}) {
    threads.emplace_back([mine] {
      for (int round = 0; round < 50; ++round) {
        std::vector<int> out(4);
        launch<weigh>(2, {mine, round, -1}, out);
        EXPECT_THAT(out, ElementsAre(2 * mine, 2 * round, -2, 2 * mine));
      }
    });
  }
}

template <unsigned limit>
std::vector<int> recursion(int depth) {
  std::vector<int> out(3);
  launch<recurse<limit>>(Grid{1, 3}, depth, static_cast<int>(limit), out);
  return out;
}

TEST(Recursion, HasRoomForNestedCyclesAtTheLimit) {
  EXPECT_THAT(recursion<64>(64), Each(128));
  EXPECT_EQ(errorOf([] { recursion<64>(65); }), kFailures[2]);
  EXPECT_THAT(recursion<64>(1), Each(2));
}

TEST(Recursion, AStackThatTheDeviceCannotGiveIsAnError) {
  // An address space has room for a few such stacks, but not for a block's.
  std::vector<int> out(512);
  EXPECT_THAT(errorOf([&] { launch<recurse<4'000'000'000>>(Grid{1, 512}, 0, 0, out); }),
              AllOf(HasSubstr("'recurse'"), HasSubstr("lower 'recursion_limit'")));
  EXPECT_THAT(recursion<64>(1), Each(2));
}

TEST(Recursion, OnTheCpuDoesNotUseTheCallersStack) {
  if (deviceName() != "cpu") GTEST_SKIP() << "a GPU's stacks end at 512 KiB";
  recursion<64>(1);  // compiles
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  ASSERT_EQ(pthread_attr_setstacksize(&attributes, std::size_t{128} * 1024), 0);
  const auto deep = [](void*) -> void* {
    EXPECT_THAT(recursion<10'000>(10'000), Each(20'000));
    EXPECT_EQ(errorOf([] { recursion<10'000>(10'001); }), kFailures[2]);
    return nullptr;
  };
  pthread_t thread = {};
  ASSERT_EQ(pthread_create(&thread, &attributes, deep, nullptr), 0);
  pthread_join(thread, nullptr);
  pthread_attr_destroy(&attributes);
}

/// What `weigh` gives for 2 and a weight of 3.
int launchByKey(glue::EntryKey key, const char* identity) {
  key.identity = identity;
  const int factor = 2;
  const Weights weights = {3};
  int result = 0;
  const Ints out(&result, 1);
  const detail::HostArgument arguments[] = {{&factor}, {&weights}, {&out}};
  detail::launch(key, nullptr, arguments, {});
  return result;
}

TEST(Identity, ComesAfterTheAddress) {
  EXPECT_EQ(launchByKey({}, "map<once>"), 6);
  EXPECT_EQ(launchByKey(glue::keyOf(&neverCalled), "map<once>"), 6);
  EXPECT_EQ(launchByKey(glue::keyOf(&weigh), "map<Local>"), 6);
}

TEST(Identity, MustHaveExactlyOneEntryPoint) {
  EXPECT_THAT(errorOf([] { launchByKey({}, "map<Local>"); }),
              AllOf(HasSubstr("map<Local>"), HasSubstr("namespace scope")));
  EXPECT_THAT(errorOf([] { launchByKey({}, "map<absent>"); }),
              AllOf(HasSubstr("inlay::map"), HasSubstr("inlay_add_kernels"), HasSubstr("named functor")));
}

TEST(RandomStream, MovesOnAfterEveryLaunch) {
  seed_random_stream(7);
  advance_random_stream();
  advance_random_stream();
  const int expected = random_int();
  seed_random_stream(7);
  launchByKey({}, "map<once>");
  errorOf([] { launchByKey({}, "map<absent>"); });
  EXPECT_EQ(random_int(), expected);
}

}  // namespace
}  // namespace inlay::test
