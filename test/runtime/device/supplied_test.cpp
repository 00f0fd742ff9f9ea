// Functions whose bodies come with the launch. Each text must get the same verdict from every compiler.
#include <filesystem>

#include "kernels.hpp"
#include "system.hpp"

namespace inlay::test {
namespace {

using testing::AllOf;
using testing::EndsWith;
using testing::HasSubstr;
using testing::StartsWith;

constexpr glue::Module kModule{.name = "supplied.cu", .text = INLAY_TEST_PREAMBLE R"(
template <class T> __device__ float lengthOf(T value) { return value.length; }
__device__ inline float integrand(float x) {
#ifdef INLAY_BODY_integrand
#include INLAY_BODY_integrand
#else
  __trap();
#endif
}
__device__ inline void adjust(float& y) {
#ifdef INLAY_BODY_adjust
#include INLAY_BODY_adjust
#else
  __trap();
#endif
}
// Only supplied text is held to the stricter rules.
__device__ inline float sign(float x) { if (x >= 0) return 1; if (x < 0) return -1; }
KERNEL one(float x, float* result) { *result = integrand(x) * sign(x); }
KERNEL both(float x, float* result) { *result = integrand(x); adjust(*result); }
KERNEL neither(float x, float* result) { *result = x; }
)"};

float integrand(float) { neverCalled(); }
void adjust(float&) { neverCalled(); }
float one(float) { neverCalled(); }
float both(float) { neverCalled(); }
float neither(float) { neverCalled(); }

constexpr glue::SuppliedFunction kSupplied[] = {
    {"integrand", "INLAY_BODY_integrand", [] { return glue::keyOf(&integrand); }},
    {"adjust", "INLAY_BODY_adjust", [] { return glue::keyOf(&adjust); }},
};

glue::Kernel calling(const char* symbol, std::size_t count) {
  return {.symbol = symbol,
          .variant = "",
          .arguments = taking({{"x", bytes<float>(), false}}),
          .resultSize = sizeof(float),
          .supplied = std::span(kSupplied).first(count)};
}

const bool kDefined[] = {defineKernel<neither>(kModule, calling("neither", 0)),
                         defineKernel<one>(kModule, calling("one", 1)),
                         defineKernel<both>(kModule, calling("both", 2))};

std::string errorIn(const Body& text) {
  return errorOf([&] { launch<one>.with(text)(1); });
}

TEST(Supplied, TextIsABodyOrAnExpression) {
  EXPECT_EQ(launch<one>.with(body<integrand>("return x * x;"))(3), 9);
  EXPECT_EQ(launch<one>.with(expression<integrand>("x + sqrtf(x) // why"))(Grid{1, 1}, 4), 6);
  const auto kept = launch<both>.with(body<adjust>("y = -y;"), expression<integrand>("x + 1"));
  EXPECT_EQ(kept(1), -2);
  EXPECT_EQ(kept(2), -3);
  EXPECT_EQ(launch<neither>(5), 5);
}

TEST(Supplied, BracketsInCommentsAndLiteralsDoNotCount) {
  EXPECT_EQ(launch<one>.with(body<integrand>(R"text(/* } */ // { \
      (
      return '\'' + '}' + 1'000 + sizeof("\")") + sizeof(R"x()")x");)text"))(0),
            39 + 125 + 1000 + 3 + 3);
}

TEST(Supplied, TheSameTextIsCompiledOnce) {
  const std::filesystem::path cache = runtime::environment("INLAY_CACHE_DIR");
  const auto square = [] { return launch<one>.with(body<integrand>("return x * x;"))(2); };
  square();
  std::filesystem::remove_all(cache);
  EXPECT_EQ(square(), 4);
  EXPECT_FALSE(std::filesystem::exists(cache));
}

TEST(Supplied, BodiesMustMatchTheFunctionsThatAreCalled) {
  const Body square = expression<integrand>("x * x");
  EXPECT_THAT(errorOf([] { launch<one>(1); }),
              AllOf(HasSubstr("'integrand'"), HasSubstr("inlay::body<integrand>")));
  EXPECT_THAT(errorOf([&] { launch<both>.with(square)(1); }), HasSubstr("'adjust'"));
  EXPECT_THAT(errorOf([&] { launch<neither>.with(square)(1); }), HasSubstr("'neither' does not call"));
  EXPECT_THAT(errorOf([&] { launch<one>.with(square, body<adjust>(""))(1); }),
              HasSubstr("'one' does not call"));
  EXPECT_THAT(errorOf([&] { launch<one>.with(square, square)(1); }), HasSubstr("more than one body"));
}

TEST(Supplied, AnErrorHasTheLineAndColumnOfTheText) {
  EXPECT_THAT(
      errorIn(expression<integrand>("x * snif(x)")),
      AllOf(StartsWith("integrand:1:5: error: "), HasSubstr("snif"), EndsWith("\nx * snif(x)\n    ^")));
  EXPECT_THAT(
      errorIn(body<integrand>("int unused;\r\n\t/* é */ return z;\r\n")),
      AllOf(StartsWith("integrand:2:17: error: "), EndsWith("\n\t/* é */ return z;\n\t               ^")));
  EXPECT_THAT(errorIn(expression<integrand>(std::string(300, ' ') + "z")),
              StartsWith("integrand:1:301: error: "));
  EXPECT_THAT(errorOf([] { launch<both>.with(expression<integrand>("x"), body<adjust>("\ny = x;"))(1); }),
              StartsWith("adjust:2:5: error: "));
}

TEST(Supplied, AnErrorAfterTheTextIsAtItsEnd) {
  EXPECT_THAT(errorIn(expression<integrand>("x +")), StartsWith("integrand:1:4: error: "));
  EXPECT_THAT(errorIn(expression<integrand>("")), StartsWith("integrand:1:1: error: "));
  EXPECT_THAT(errorIn(body<integrand>("return x")), StartsWith("integrand:1:9: error: "));
}

TEST(Supplied, AnErrorInATemplateIsAtItsUse) {
  EXPECT_THAT(errorIn(body<integrand>("\nreturn lengthOf(x);")), StartsWith("integrand:2:"));
}

TEST(Supplied, AMissingReturnIsAnError) {
  for (const char* text : {"x += 1;", "if (x > 0) return x;", "return;"}) {
    EXPECT_THAT(errorIn(body<integrand>(text)),
                AllOf(StartsWith("integrand:1:"), testing::ContainsRegex("non-void|no value")))
        << text;
  }
}

TEST(Supplied, WhatOnlySomeCompilersAcceptIsAnError) {
  for (const char* text : {"int n{x}; return n;", "float a[int(x)]; a[0] = x; return a[0];"})
    EXPECT_THAT(errorIn(body<integrand>(text)), StartsWith("integrand:1:")) << text;
}

TEST(Supplied, TextCannotRunOnIntoTheModule) {
  const std::pair<std::string, const char*> cases[] = {
      {"if (x) {\nreturn x;", "integrand:1:8: error: this '{' is never closed"},
      {"return x; } float g() { return 0;", "integrand:1:11: error: this '}' closes nothing"},
      {"return (x];", "integrand:1:10: error: expected ')' before this ']'"},
      {"return x; // \\\n", "integrand:1:14: error: the text ends with a backslash"},
      {"return x;\n/* open", "integrand:2:1: error: this comment is never closed"},
      {"return \"x;\n\";", "integrand:1:8: error: this literal is never closed"},
      {"return R\"(x;", "integrand:1:8: error: this literal is never closed"},
      {std::string("x\0", 2), "integrand:1:2: error: the text has a null character"},
      {"return x;\n#if 0", "integrand:2:"},
  };
  for (const auto& [text, error] : cases) EXPECT_THAT(errorIn(body<integrand>(text)), StartsWith(error));
  EXPECT_THAT(errorIn(expression<integrand>("x) + (1")), StartsWith("integrand:1:2: error: "));
}

}  // namespace
}  // namespace inlay::test
