// Only the variant that is launched is compiled.
#include "kernels.hpp"
#include "launch/registry.hpp"

namespace inlay::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;

constexpr glue::Module kModule{.name = "variants.cu", .text = R"(
extern "C" __global__ void first(int* result) {
  *result = __LINE__;
}
extern "C" __global__ void first_broken(int* result) {
  *result = misspelt;
}
extern "C" __global__ void second(int* result) {
  *result = __LINE__;
}
extern "C" __global__ void second_fast(int* result) {
  *result = __LINE__;
}
)"};

int first(int) { neverCalled(); }
int second(int) { neverCalled(); }

/// It is picked when the argument is `value`.
glue::Kernel kernelFor(int value, const char* symbol, const char* variant) {
  const Layout* constant =
      keep({.form = Form::Constant, .hostSize = 4, .expected = kept<int>({value}).data()});
  const std::size_t begin = kModule.text.rfind("extern", kModule.text.find(std::string(symbol) + '('));
  return {.symbol = symbol,
          .variant = variant,
          .arguments = taking({{"n", constant, false}}),
          .resultSize = 4,
          .textBegin = begin,
          .textEnd = kModule.text.find('}', begin) + 1};
}

const bool kDefined = [] {
  glue::registerEntryPoint(
      glue::keyOf(&first),
      entryPoint(kModule, {kernelFor(0, "first", ""), kernelFor(1, "first_broken", "broken")}));
  glue::registerEntryPoint(glue::keyOf(&second), entryPoint(kModule, {kernelFor(0, "second", ""),
                                                                      kernelFor(1, "second_fast", "fast")}));
  return true;
}();

std::ptrdiff_t compilations() {
  return std::ranges::count(runtime::loadedSources(), std::string_view(kModule.name),
                            [](const runtime::Source& source) { return source.module->name; });
}

TEST(Variants, AreCompiledOneAtATimeForAllEntryPointsAndKeepTheirLines) {
  EXPECT_EQ(launch<second>(0), 9);
  EXPECT_EQ(launch<first>(0), 3);
  EXPECT_EQ(compilations(), 1);
  EXPECT_THAT(errorOf([] { launch<first>(1); }),
              AllOf(ContainsRegex("variants.cu[:(]6"), HasSubstr("misspelt")));
  EXPECT_EQ(launch<second>(1), 12);
  EXPECT_EQ(compilations(), 2);
}

}  // namespace
}  // namespace inlay::test
