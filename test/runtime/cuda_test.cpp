// The CUDA device, with real NVRTC and the stand-in driver. The CPU device plays each kernel, on the
// parameter bytes and device memory that the driver was given, so the tests for both devices run here too.
#include <algorithm>
#include <cstdlib>

#include "device.hpp"
#include "play_on_cpu.hpp"
#include "stand_in_driver.hpp"
#include "tables.hpp"

namespace inlay::test {
namespace {

using testing::AllOf;
using testing::Each;
using testing::FieldsAre;
using testing::HasSubstr;
using testing::IsEmpty;

using Size = std::array<unsigned, 3>;

StandInDriver& driver = standInDriver();

/// Holds every test to the driver's protocol.
class ProtocolCheck : public testing::EmptyTestEventListener {
  void OnTestStart(const testing::TestInfo&) override { allocations_ = driver.allocations; }
  void OnTestEnd(const testing::TestInfo&) override {
    EXPECT_THAT(std::exchange(driver.violations, {}), IsEmpty());
    EXPECT_EQ(driver.allocations, allocations_);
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
constexpr glue::Kernel kSerial{.symbol = "serial", .variant = "", .arguments = {}, .canFail = true};

/// Runs `action` once for each driver call that it makes, with that call failing. `check` gets the Error's
/// message, which is empty if only a cleanup failed.
template <class Action, class Check>
void failEachCall(const Action& action, const Check& check) {
  driver.calls.clear();
  action();
  const std::vector<std::string> calls = driver.calls;
  for (std::size_t i = 0; i < calls.size(); ++i) {
    SCOPED_TRACE(calls[i] + ", call " + std::to_string(i));
    const std::array before{driver.allocations, driver.modules, driver.retainedContexts};
    driver.calls.clear();
    driver.failingCall = i;
    testing::internal::CaptureStderr();
    const std::string error = errorOf(action);
    const std::string warning = testing::internal::GetCapturedStderr();
    driver.failingCall = -1;
    EXPECT_THAT(error + warning, HasSubstr(calls[i] + " failed: unknown error (CUDA_ERROR_UNKNOWN)"));
    check(warning.empty() ? error : "");

    // Nothing can be freed in a context that cannot be made current.
    if (!warning.empty() && calls[i] == "cuCtxPushCurrent_v2") {
      EXPECT_EQ(driver.allocations + driver.modules, before[0] + before[1] + 1);
      driver.allocations = before[0];
      driver.modules = before[1];
    }
    EXPECT_EQ((std::array{driver.allocations, driver.modules, driver.retainedContexts}), before);
    EXPECT_EQ(pushedContexts(), 0U);
  }
}

TEST(Cuda, AFailureAnywhereInALaunchLeavesHostDataAlone) {
  launch<serial>();
  std::vector<char> small;
  std::vector<char> large;
  std::vector<char> larger;
  failEachCall(
      [&] {
        small.assign(10, 0);
        large.assign(100'000, 0);
        larger.assign(200'000, 0);
        EXPECT_EQ(launch<mark>(small, larger, large), 7);
      },
      [&](const std::string& error) {
        for (const auto* values : {&small, &large, &larger}) {
          EXPECT_TRUE(*values == std::vector<char>(values->size(), error.empty() ? 1 : 0));
        }
      });
}

TEST(Cuda, AFailureAnywhereInOpeningOrLoadingLeaksNothing) {
  // With "auto", so that a GPU that fails is seen not to fall back to the CPU.
  failEachCall([] { runtime::openDevice("auto")->load(kModule, std::array{&kSerial}); },
               [](const std::string&) {});
}

TEST(Cuda, AFailureAnywhereInABufferLeaksNothing) {
  deviceName();
  failEachCall([] { EXPECT_THAT(Buffer<int>(4).toVector(), Each(0)); }, [](const std::string&) {});
}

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

TEST(Cuda, BuffersAreNotCopiedByALaunch) {
  Buffer<char> buffer(100'000);
  launch<serial>();
  driver.calls.clear();
  launch<mark>(buffer, buffer, buffer);
  EXPECT_EQ(std::ranges::count(driver.calls, "cuMemcpyDtoH_v2"), 2);  // the failure site and the result
  EXPECT_THAT(buffer.toVector(), Each(1));
}

TEST(Cuda, ChoosesAmongGpus) {
  EXPECT_EQ(deviceName(), "cuda:0 (Stand-in 100)");
  EXPECT_EQ(runtime::openDevice("cuda:1")->name(), "cuda:1 (Stand-in 101)");
  EXPECT_EQ(errorOf([] { runtime::openDevice("cuda:2"); }), "there is no cuda:2; the last GPU is cuda:1");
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
