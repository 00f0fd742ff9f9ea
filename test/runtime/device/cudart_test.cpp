// inlay inside a program that uses the CUDA runtime API.
#include <cuda_runtime_api.h>

#include <algorithm>
#include <deque>
#include <future>

#include "launch/launch_memory.hpp"
#include "stream_kernels.hpp"

namespace inlay::test {
namespace {

using testing::Each;

class CudaRuntime : public testing::Test {
 protected:
  static constexpr std::size_t kCount = 1 << 20;
  static constexpr std::size_t kBytes = kCount * sizeof(int);

  void SetUp() override {
    const std::string name = deviceName();
    if (name == "cpu" || name.find("Stand-in") != std::string::npos) GTEST_SKIP() << "it needs a GPU";
    ASSERT_EQ(cudaSetDevice(std::stoi(name.substr(name.find(':') + 1))), cudaSuccess);
    ASSERT_EQ(cudaMalloc(reinterpret_cast<void**>(&device), kBytes), cudaSuccess);
    ASSERT_EQ(cudaMallocHost(reinterpret_cast<void**>(&host), kBytes), cudaSuccess);
    ASSERT_EQ(cudaStreamCreateWithFlags(&users, cudaStreamNonBlocking), cudaSuccess);
  }

  void TearDown() override {
    if (users == nullptr) return;
    EXPECT_EQ(cudaStreamDestroy(users), cudaSuccess);
    EXPECT_EQ(cudaFreeHost(host), cudaSuccess);
    EXPECT_EQ(cudaFree(device), cudaSuccess);
  }

  std::vector<int> onHost() const { return {host, host + kCount}; }

  int* device = nullptr;
  int* host = nullptr;
  cudaStream_t users = nullptr;
};

TEST_F(CudaRuntime, LaunchesRunBetweenTheProgramsOwnCopies) {
  Stream stream = Stream::wrap(users);
  Buffer<int> values = Buffer<int>::wrap(device, kCount);
  for (const int first : {1, 2, 3}) {
    std::fill_n(host, kCount, first);
    ASSERT_EQ(cudaMemcpyAsync(device, host, kBytes, cudaMemcpyHostToDevice, users), cudaSuccess);
    launch<append>.on(stream)(4, values);
    launch<append>.on(stream)(5, values);
    ASSERT_EQ(cudaMemcpyAsync(host, device, kBytes, cudaMemcpyDeviceToHost, users), cudaSuccess);
    ASSERT_EQ(cudaStreamSynchronize(users), cudaSuccess);
    EXPECT_THAT(onHost(), Each(100 * first + 45));
  }
}

TEST_F(CudaRuntime, TakesInlaysOwnStreamAndBuffer) {
  Stream stream;
  Buffer<int> values(kCount);
  launch<append>.on(stream)(7, values);
  ASSERT_EQ(cudaMemcpyAsync(host, values.data(), kBytes, cudaMemcpyDeviceToHost, stream.handle()),
            cudaSuccess);
  stream.wait();
  EXPECT_THAT(onHost(), Each(7));
}

TEST_F(CudaRuntime, WarmLaunchesReturnWhileTheStreamIsHeldUp) {
  Stream stream = Stream::wrap(users);
  Buffer<int> values(kCount);
  const auto launchAll = [&] {
    launch<append>.on(stream)(1, values);
    return std::array{launch<last>.on(stream)(values), launch<checked>.on(stream)(3)};
  };
  launchAll();
  launchAll();
  stream.wait();
  {
    // Allocating may wait for the device, and the launches above may have taken turns with one block.
    std::deque<runtime::LaunchMemory> spare;
    for (int i = 0; i < 4; ++i) spare.emplace_back(runtime::Space::Mapped, 1, 1);
  }

  // The limit only keeps a launch that does wait from hanging the test.
  struct Gate {
    std::promise<void> open;
    bool wasOpened = false;
  } gate;
  const auto holdUp = [](void* argument) {
    Gate& own = *static_cast<Gate*>(argument);
    own.wasOpened = own.open.get_future().wait_for(std::chrono::seconds(30)) == std::future_status::ready;
  };
  ASSERT_EQ(cudaLaunchHostFunc(users, holdUp, &gate), cudaSuccess);
  const auto results = launchAll();
  gate.open.set_value();
  EXPECT_EQ(results[0].get(), 111);
  EXPECT_EQ(results[1].get(), 3);
  EXPECT_TRUE(gate.wasOpened);
}

}  // namespace
}  // namespace inlay::test
