// Runs vocabulary.cu on whichever device INLAY_DEVICE selects.
#include "system.hpp"
#include "tables.hpp"

namespace inlay::test {
namespace {

struct Counters {
  double sum;
  unsigned wrapped;
  int most, least, exchanged;
};

void vocabulary(int, Counters*) { neverCalled(); }

TEST(Vocabulary, ComputesWhatCudaDocuments) {
  static const std::string kText = runtime::readFile(INLAY_VOCABULARY_CU);
  static const glue::Module kModule{.name = "vocabulary.cu", .text = kText, .mayPrint = true};
  define<vocabulary>(kModule, {{.symbol = "vocabulary",
                                .arguments = {{"one", bytes<int>(), false},
                                              {"counters", pointer<Counters>({.written = true}), false}},
                                .parallel = true}});
  Counters counters{};
  testing::internal::CaptureStdout();
  const std::string error = errorOf([&] { launch<vocabulary>(1, &counters); });
  EXPECT_EQ(testing::internal::GetCapturedStdout(), "done\n") << error;
  EXPECT_EQ(counters.sum, 500'000);
  EXPECT_EQ(counters.wrapped, 1'000'000U % 7);
  EXPECT_EQ(counters.most, 999'999);
  EXPECT_EQ(counters.least, -999'999);
}

}  // namespace
}  // namespace inlay::test
