// A failure at each call of NVRTC, which here is a stand-in.
#include <gmock/gmock.h>

#include "cuda/compiler.hpp"
#include "device.hpp"
#include "stand_in_nvrtc.hpp"
#include "system.hpp"

namespace inlay::test {
namespace {

TEST(Nvrtc, AFailureAtAnyCallLeavesNoProgramAndNoFile) {
  const runtime::TemporaryDirectory files;
  for (const char* name : {"TMPDIR", "INLAY_CACHE_DIR"}) setenv(name, files.path().c_str(), 1);
  StandInNvrtc& nvrtc = standInNvrtc();
  for (nvrtc.failingCall = 0;; ++nvrtc.failingCall) {
    nvrtc.calls.clear();
    try {
      EXPECT_EQ(runtime::cuda::compile({.name = "a.cu", .text = "", .standaloneKernel = "a"}, 90).cubin,
                StandInNvrtc::kOutput);
      break;
    } catch (const runtime::CompileError& error) {
      ADD_FAILURE() << "the text is blamed: " << error.what();
    } catch (const Error& error) {
      ASSERT_THAT(error.what(), testing::HasSubstr("NVRTC_ERROR_OUT_OF_MEMORY"));
    }
    EXPECT_EQ(nvrtc.programs, 0);
    EXPECT_TRUE(std::filesystem::is_empty(files.path()));
    // The version is asked for only until it is known, and then the later calls move up.
    if (nvrtc.calls.front() == "nvrtcVersion" && nvrtc.calls.size() > 1) nvrtc.failingCall = 0;
  }
  EXPECT_EQ(nvrtc.calls.size(), nvrtc.failingCall) << "a failure was ignored";
  EXPECT_EQ(nvrtc.calls.back(), "nvrtcGetPTX");
  EXPECT_EQ(nvrtc.programs, 0);
}

}  // namespace
}  // namespace inlay::test
