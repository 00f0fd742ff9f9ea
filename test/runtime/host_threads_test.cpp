// Every kind of launch, from eight host threads at once. scripts/sanitize runs this under ThreadSanitizer.
#include <latch>
#include <thread>

#include "stream_kernels.hpp"
#include "system.hpp"

namespace inlay::test {
namespace {

using testing::Each;

constexpr int kThreads = 8;
constexpr int kRounds = 10;

// A module of its own, so that the threads also race to compile.
constexpr glue::Module kModule{.name = "host_threads.cu", .text = INLAY_TEST_PREAMBLE R"(
KERNEL reversed(int n, Span<int> out) {
  __shared__ int values[40];
  values[threadIdx.x] = n + threadIdx.x;
  __syncthreads();
  out.data[blockIdx.x * 40 + threadIdx.x] = values[39 - threadIdx.x];
}
)"};

void reversed(int, std::span<int>) { neverCalled(); }
const bool kDefined = defineKernel<reversed>(kModule, perThreadKernel("reversed"));

/// Calls `action` with many numbers from 1 on, no two alike.
template <class Action>
void onEachThread(const Action& action) {
  std::latch start(kThreads);
  std::array<std::jthread, kThreads> threads;
  for (int thread = 0; thread < kThreads; ++thread) {
    threads[thread] = std::jthread([&, thread] {
      start.arrive_and_wait();
      for (int round = 0; round < kRounds; ++round) EXPECT_NO_THROW(action(1 + thread * kRounds + round));
    });
  }
}

TEST(HostThreads, GetTheirOwnResultsAndFailures) {
  onEachThread([](int n) {
    std::vector<int> out(80);
    launch<reversed>(Grid{2, 40}, n, out);
    for (int i = 0; i < 80; ++i) EXPECT_EQ(out[i], n + 39 - i % 40);

    std::vector<int> values(n % 2 == 0 ? 100 : 20'000, 1);
    launch<append>(n, values);
    EXPECT_EQ(launch<phased>(n, values), 10 + 2 * n);
    EXPECT_THAT(values, Each(10 + 2 * n));
    EXPECT_EQ(launch<scaled>(3, n), 3 * n);
    EXPECT_EQ(errorOf([&] { launch<checked>(-(n % 2)); }), kStreamFailures[1 - n % 2]);
    EXPECT_EQ(launch<checked>(n), n);
    if (n % 7 == 0) releaseKeptMemory();
  });
}

TEST(HostThreads, HaveStreamsOfTheirOwn) {
  onEachThread([](int n) {
    Buffer<int> values(100);
    Stream stream;
    launch<append>.on(stream)(n, values);
    const std::array results = {launch<checked>.on(stream)(0), launch<scaled>.on(stream)(3, n),
                                launch<last>.on(stream)(values)};
    EXPECT_EQ(results[2].get(), n);
    EXPECT_EQ(results[1].get(), 3 * n);
    EXPECT_EQ(errorOf([&] { stream.wait(); }), kStreamFailures[1]);
  });
}

TEST(HostThreads, LoadOneStandaloneKernel) {
  const runtime::TemporaryDirectory folder;
  const std::string file = folder.path() / "set.cu";
  runtime::writeFile(file, "extern \"C\" __global__ void set(int* out, int n) { out[blockIdx.x] = n; }");
  onEachThread([&](int n) {
    Buffer<int> out(4);
    StandaloneKernel(file, "set")(Grid{4}, out, n);
    EXPECT_THAT(out.toVector(), Each(n));
  });
}

TEST(HostThreads, ShareAStreamAPendingABufferAndAResident) {
  const std::vector values{1, 2, 3};
  const Buffer<int> buffer(values);
  Resident resident(values);
  Stream stream;
  const Pending<int> first = launch<last>.on(stream)(buffer);
  onEachThread([&](int n) {
    const std::array results = {launch<scaled>.on(stream)(3, n), launch<last>.on(stream)(resident)};
    EXPECT_EQ(first.get(), 3);
    EXPECT_EQ(launch<last>(buffer), 3);
    EXPECT_EQ(launch<last>(resident), 3);
    if (n % 3 == 0) stream.wait();
    if (n % 5 == 0) resident.refresh();
    EXPECT_EQ(results[0].get(), 3 * n);
    EXPECT_EQ(results[1].get(), 3);
  });
}

}  // namespace
}  // namespace inlay::test
