// Which GPU a process takes, and which of the binaries that it carries.
#include <cstdlib>

#include "compile/precompiled.hpp"
#include "cuda/compiler.hpp"
#include "device.hpp"
#include "tables.hpp"

namespace inlay::test {
namespace {

using namespace std::string_view_literals;
using testing::StartsWith;

std::string deviceUnder(const char* variable, const char* value, const char* choice = "auto") {
  setenv(variable, value, 1);
  std::string name;
  const std::string error = errorOf([&] { name = runtime::openDevice(choice)->name(); });
  unsetenv(variable);
  return name + error;
}

TEST(Binary, NamesTheSourcesOfAModuleWithLineDirectives) {
  glue::Module module{.name = "mapped.cu",
                      .text = "\n#line 7 \"original.cpp\"\n__global__ void set(int* out) { *out = 1; }\n"};
  EXPECT_EQ(runtime::cuda::compile(module, 90).cubin.find("original.cpp"), std::string::npos);
  module.mapsLines = true;
  EXPECT_NE(runtime::cuda::compile(module, 90).cubin.find("original.cpp"), std::string::npos);
}

TEST(LocalRank, PicksTheGpuUnlessOneIsNamed) {
  for (const char* variable :
       {"OMPI_COMM_WORLD_LOCAL_RANK", "MV2_COMM_WORLD_LOCAL_RANK", "MPI_LOCALRANKID", "SLURM_LOCALID"})
    EXPECT_THAT(deviceUnder(variable, "1"), StartsWith("cuda:1 ")) << variable;
  EXPECT_THAT(deviceUnder("MPI_LOCALRANKID", "1", "cuda"), StartsWith("cuda:1 "));
  EXPECT_THAT(deviceUnder("MPI_LOCALRANKID", "1", "cuda:0"), StartsWith("cuda:0 "));
  EXPECT_EQ(deviceUnder("MPI_LOCALRANKID", "-1"), "MPI_LOCALRANKID is '-1', which is not a rank");
}

TEST(LocalRank, GoesRoundWhenThereAreMoreRanksThanGpus) {
  EXPECT_THAT(deviceUnder("MPI_LOCALRANKID", "2"), StartsWith("cuda:0 "));
  EXPECT_THAT(deviceUnder("MPI_LOCALRANKID", "3"), StartsWith("cuda:1 "));
}

TEST(LocalRank, OfMpiWinsOverSlurms) {
  setenv("SLURM_LOCALID", "0", 1);
  EXPECT_THAT(deviceUnder("OMPI_COMM_WORLD_LOCAL_RANK", "1"), StartsWith("cuda:1 "));
  unsetenv("SLURM_LOCALID");
}

constexpr glue::Header kHeaders[] = {{"a.cuh", "// one"}};
constexpr glue::Module kCarried{.name = "carried.cu", .text = "__device__ int x;", .headers = kHeaders};

class Precompiled : public testing::Test {
 public:
  static void SetUpTestSuite() {
    for (const glue::Binary& binary :
         {glue::Binary{80, "\0for 80"sv}, {87, "\0for 87"sv}, {86, "\0for 86"sv}})
      glue::registerBinary(runtime::fingerprintOf(kCarried), binary);
  }
};

std::string codeFor(const glue::Module& module, int architecture, bool isIntegrated = false) {
  const std::string code = runtime::cuda::findOrCompile(module, architecture, isIntegrated).cubin;
  return code.starts_with("\177ELF") ? "compiled" : code;
}

TEST_F(Precompiled, TheNewestBinaryThatRunsIsTaken) {
  EXPECT_EQ(codeFor(kCarried, 80), "for 80");
  EXPECT_EQ(codeFor(kCarried, 86), "for 86");
  EXPECT_EQ(codeFor(kCarried, 89), "for 86");
  EXPECT_EQ(codeFor(kCarried, 87, true), "for 87");
  EXPECT_EQ(codeFor(kCarried, 75), "compiled");
  EXPECT_EQ(codeFor(kCarried, 90), "compiled");
  EXPECT_EQ(codeFor(kCarried, 89, true), "compiled");
}

TEST_F(Precompiled, ABinaryServesOnlyItsOwnTextAndHeaders) {
  constexpr glue::Header kOthers[] = {{"a.cuh", "// two"}};
  EXPECT_EQ(codeFor({.name = kCarried.name, .text = kCarried.text, .headers = kOthers}, 80), "compiled");
  EXPECT_EQ(codeFor({.name = kCarried.name, .text = "__device__ int y;", .headers = kHeaders}, 80),
            "compiled");
}

}  // namespace
}  // namespace inlay::test
