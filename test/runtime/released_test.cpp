// The files in released/ are as release 0.1.0 wrote them, in version 1 of the format. Never regenerate them.
#include "tables.hpp"

namespace inlay::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

StandaloneKernel released(const std::string& file, const std::string& kernel) {
  return {INLAY_RELEASED "/" + file, kernel};
}

TEST(Released, AMapRunsWithItsCapture) {
  struct Capture {
    float factor;
  };
  Buffer<float> values(std::vector<float>{1, 2, 3, 4, 5, 6});
  released("lambdas.cu", "map_in_scale")(Grid{2, 2}, values, Capture{3});
  EXPECT_THAT(values.toVector(), ElementsAre(3, 6, 9, 12, 15, 18));
}

TEST(Released, ABoundEntryPointRunsWithSpans) {
  const Buffer<float> input(std::vector<float>{1, 2, 3, 4});
  Buffer<float> output(1);
  released("sum.cu", "compute")(Grid{1, 32}, input, output);
  EXPECT_THAT(output.toVector(), ElementsAre(20));
}

TEST(Released, PhasesStillNeedTheirGlue) {
  EXPECT_THAT(errorOf([] { released("lambdas.cu", "reduce_plus"); }), HasSubstr("several phases"));
}

}  // namespace
}  // namespace inlay::test
