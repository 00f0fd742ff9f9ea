// The CUDA device, with real NVRTC and the stand-in driver. The CPU device plays each kernel, on the
// parameter bytes and device memory that the driver was given, so the tests for both devices run here too.
#include <algorithm>
#include <cstdlib>

#include "cuda/compiler.hpp"
#include "cuda/nvrtc.hpp"
#include "device.hpp"
#include "launch/launch_memory.hpp"
#include "play_on_cpu.hpp"
#include "stand_in_driver.hpp"
#include "system.hpp"
#include "tables.hpp"

namespace inlay::test {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::Each;
using testing::ElementsAre;
using testing::FieldsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::SizeIs;

using Size = std::array<unsigned, 3>;

StandInDriver& driver = standInDriver();

/// Memory and streams, but for what is kept for later launches.
int allocationsInUse() {
  releaseKeptMemory();
  return driver.allocations;
}

/// Holds every test to the driver's protocol.
class ProtocolCheck : public testing::EmptyTestEventListener {
  void OnTestStart(const testing::TestInfo&) override { allocations_ = allocationsInUse() - driver.alarms; }
  void OnTestEnd(const testing::TestInfo&) override {
    EXPECT_EQ(allocationsInUse() - driver.alarms, allocations_);
    EXPECT_THAT(std::exchange(driver.violations, {}), IsEmpty());
    EXPECT_EQ(pushedContexts(), 0U);
  }

  int allocations_ = 0;
};

constexpr glue::Module kModule{.name = "cuda.cu", .text = INLAY_TEST_PREAMBLE R"(
KERNEL mark(Span<char> a, Span<char> b, Span<char> c, int* result) {
  INLAY_FOR(size_t, i, a.size) a.data[i] = 1;
  INLAY_FOR(size_t, i, b.size) b.data[i] = 1;
  INLAY_FOR(size_t, i, c.size) c.data[i] = 1;
  INLAY_FOR(int, once, 1) *result = 7;
  if (a.size == 13) INLAY_FAIL(1);
}
KERNEL serial() {}
)"};

using Chars = std::span<char>;
int mark(Chars, Chars, Chars) { neverCalled(); }
void serial() { neverCalled(); }

const glue::Argument kWritten{"chars", sequence<Chars>({.written = true}), false};
const bool kDefined[] = {
    define<mark>(kModule, {{.symbol = "mark",
                            .arguments = {kWritten, kWritten, kWritten},
                            .resultSize = 4,
                            .parallel = true,
                            .canFail = true}}),
    define<serial>(kModule, {{"serial"}}),
};

TEST(Cuda, AFailedKernelCopiesNothingBack) {
  std::vector<char> values(13);
  EXPECT_THAT(errorOf([&] { launch<mark>(values, {}, {}); }), HasSubstr("'mark' failed"));
  EXPECT_THAT(values, Each(0));
}

TEST(Cuda, GetsTheGeometryThatTheKernelAllows) {
  launch<mark>({}, {}, {});
  EXPECT_THAT(driver.lastLaunch, FieldsAre("mark", Size{StandInDriver::kOccupancyBlocks, 1, 1},
                                           Size{StandInDriver::kOccupancyThreads, 1, 1}, 0));
  launch<mark>(Grid{{2, 3}, {4, 5}, 64}, {}, {}, {});
  EXPECT_THAT(driver.lastLaunch, FieldsAre("mark", Size{6, 1, 1}, Size{20, 1, 1}, 64));
  launch<mark>(Grid{{1 << 30, 1 << 30, 1 << 30}, 1024}, {}, {}, {});
  EXPECT_THAT(driver.lastLaunch,
              FieldsAre("mark", Size{1 << 20, 1, 1}, Size{StandInDriver::kMaxThreads, 1, 1}, 0));
  launch<serial>(Grid{9, 9});
  EXPECT_THAT(driver.lastLaunch, FieldsAre("serial", Size{1, 1, 1}, Size{1, 1, 1}, 0));
}

TEST(Cuda, AWarmLaunchWithBuffersOnlyLaunchesAndWaits) {
  Buffer<char> buffer(100'000);
  const auto callsOfALaunch = [&] {
    driver.calls.clear();
    EXPECT_EQ(launch<mark>(buffer, buffer, buffer), 7);
    return driver.calls;
  };
  callsOfALaunch();
  EXPECT_THAT(callsOfALaunch(), ElementsAre("cuCtxGetCurrent", "cuCtxPushCurrent_v2", "cuLaunchKernel",
                                            "cuStreamSynchronize", "cuCtxPopCurrent_v2"));
  const UsersContext context;
  EXPECT_THAT(callsOfALaunch(), ElementsAre("cuCtxGetCurrent", "cuLaunchKernel", "cuStreamSynchronize"));

  Buffer<char> unlucky(13);
  EXPECT_THAT(errorOf([&] { launch<mark>(unlucky, {}, {}); }), HasSubstr("'mark' failed"));
  EXPECT_THAT(callsOfALaunch(), Contains("cuMemsetD8Async"));
  EXPECT_THAT(callsOfALaunch(), SizeIs(3));
  EXPECT_THAT(buffer.toVector(), Each(1));
}

TEST(Cuda, AWarmLaunchWithHostArraysAllocatesNothingAndCopiesEachOnce) {
  std::vector<char> a(100'000);
  std::vector<char> b(200'000);
  launch<mark>(a, b, {});
  const UsersContext context;
  driver.calls.clear();
  launch<mark>(a, b, {});
  std::erase(driver.calls, "cuCtxGetCurrent");
  EXPECT_THAT(driver.calls, ElementsAre("cuMemcpyHtoD_v2", "cuMemcpyHtoD_v2", "cuLaunchKernel",
                                        "cuStreamSynchronize", "cuMemcpyDtoH_v2", "cuMemcpyDtoH_v2"));
}

TEST(Cuda, KeepsABoundedAmountOfMemory) {
  constexpr std::size_t kKept = StandInDriver::kMemoryBytes / 16;
  const std::size_t free = driver.freeBytes;
  for (const std::size_t size : {kKept / 4, kKept / 2, kKept - 1, 2 * kKept}) {
    EXPECT_NE(runtime::LaunchMemory(runtime::Space::Device, size, 1).address(), nullptr);
    EXPECT_THAT(free - driver.freeBytes, AllOf(testing::Gt(0U), testing::Le(kKept)));
  }
}

TEST(Cuda, GivesKeptMemoryBackWhenAnAllocationFails) {
  std::vector<char> values(1'000'000);
  launch<mark>(values, {}, {});
  const std::size_t taken = std::exchange(driver.freeBytes, 0);
  EXPECT_EQ(Buffer<char>(900'000).size(), 900'000U);
  EXPECT_THAT(errorOf([] { Buffer<char>(2'000'000); }), HasSubstr("cannot allocate 2000000 bytes on cuda:0"));
  driver.freeBytes += taken;
}

TEST(Cuda, ChoosesAmongGpus) {
  EXPECT_EQ(deviceName(), "cuda:0 (Stand-in 100)");
  EXPECT_EQ(runtime::openDevice("cuda:1")->name(), "cuda:1 (Stand-in 101)");
  EXPECT_EQ(errorOf([] { runtime::openDevice("cuda:2"); }), "there is no cuda:2; the last GPU is cuda:1");
}

TEST(Cuda, SaysWhyAGpuCannotBeUsed) {
  const auto errorWith = [](CUdevice_attribute attribute, int value) {
    const int usual = std::exchange(driver.attributes[attribute], value);
    const std::string error = errorOf([] { runtime::openDevice("auto"); });
    driver.attributes[attribute] = usual;
    return error;
  };
  EXPECT_EQ(errorWith(CU_DEVICE_ATTRIBUTE_COMPUTE_MODE, CU_COMPUTEMODE_PROHIBITED),
            "cuda:0 cannot be used, because its compute mode is 'prohibited'");
  EXPECT_EQ(errorWith(CU_DEVICE_ATTRIBUTE_UNIFIED_ADDRESSING, 0),
            "cuda:0 cannot be used, because it has no unified addressing");
}

TEST(Cuda, AutoTakesTheCpuWhenTheDriverHasNoGpu) {
  for (const CUresult result : {CUDA_ERROR_NO_DEVICE, CUDA_ERROR_STUB_LIBRARY}) {
    driver.failure = result;
    driver.failingCall = driver.calls.size();
    EXPECT_EQ(runtime::openDevice("auto")->name(), "cpu");
  }
  driver.failure = CUDA_ERROR_UNKNOWN;
  driver.failingCall = -1;
  const int count = std::exchange(driver.gpuCount, 0);
  EXPECT_EQ(runtime::openDevice("auto")->name(), "cpu");
  EXPECT_EQ(errorOf([] { runtime::openDevice("cuda"); }), "there is no CUDA device: the driver finds no GPU");
  driver.gpuCount = count;
}

TEST(Nvrtc, FailuresCarryTheLog) {
  EXPECT_THAT(errorOf([] {
                runtime::device().load({.name = "user.cu", .text = "\n__device__ int x = misspelt;"}, {});
              }),
              AllOf(HasSubstr("NVRTC cannot compile user.cu"), HasSubstr("\nuser.cu(2): error"),
                    HasSubstr("misspelt")));
}

TEST(Nvrtc, SaysWhichGpusItKnows) {
  EXPECT_THAT(errorOf([] { runtime::cuda::compile(kModule, 12); }),
              AllOf(HasSubstr(" sm_90"), HasSubstr("another GPU needs another version of the CUDA Toolkit")));
}

TEST(Nvrtc, GivesPtxToAGpuThatItDoesNotKnow) {
  const int newest = runtime::cuda::Nvrtc::get().architectures().back();
  EXPECT_THAT(runtime::cuda::compile(kModule, newest + 10).cubin,
              HasSubstr("\n.target sm_" + std::to_string(newest)));
  EXPECT_THAT(runtime::cuda::compile(kModule, newest).cubin, testing::StartsWith("\177ELF"));
}

// Exits with whether NVRTC was loaded.
[[noreturn]] void loadInNewProcess(const char* cache) {
  setenv("INLAY_CACHE_DIR", cache, 1);
  runtime::device().load(kModule, {});
  std::exit(runtime::readFile("/proc/self/maps").find("libnvrtc") != std::string::npos ? 1 : 0);
}

TEST(Nvrtc, IsNotLoadedForAHitInTheCache) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");  // the child starts afresh, and runs this test up to there
  setenv("INLAY_PARENTS_CACHE", runtime::environment("INLAY_CACHE_DIR").c_str(), 0);
  const std::string cache = runtime::environment("INLAY_PARENTS_CACHE") + "/afresh";
  EXPECT_EXIT(loadInNewProcess(cache.c_str()), testing::ExitedWithCode(1), "");
  EXPECT_EXIT(loadInNewProcess(cache.c_str()), testing::ExitedWithCode(0), "");
}

TEST(Nvrtc, FindsTheToolkitsHeaders) {
  const glue::Module module{.name = "user.cu",
                            .text =
                                "#include <cuda_fp16.h>\n#include <cuda/std/cstdint>\n"
                                "__device__ cuda::std::int32_t x = sizeof(__half);"};
  EXPECT_NE(runtime::device().load(module, {}), nullptr);
}

}  // namespace
}  // namespace inlay::test

int main(int argc, char** argv) {
  testing::InitGoogleMock(&argc, argv);
  setenv("INLAY_DEVICE", "auto", 1);
  inlay::test::standInDriver().play = inlay::test::playOnCpu;
  testing::UnitTest::GetInstance()->listeners().Append(new inlay::test::ProtocolCheck);
  return RUN_ALL_TESTS();
}
