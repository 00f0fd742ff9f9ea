// Constants, captures and functions as arguments.
#include "forms.hpp"

#include <cstdlib>
#include <functional>

#include "inlay/lambda.hpp"

namespace inlay::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;

constexpr glue::Module kModule{.name = "forms.cu", .text = INLAY_TEST_PREAMBLE R"(
KERNEL eight(int* result) { *result = 8; }
KERNEL sixteen(int* result) { *result = 16; }
KERNEL tag(int value, int* result) { *result = value; }
KERNEL store(int value, Span<int> out) { out.data[0] = value + 1; }
KERNEL call(unsigned long long handle, int* result) {
  *result = handle >> 52 == 1 ? *(const int*)(handle << 12 >> 12) : -int(handle >> 52);
}
)"};

struct Reducer {
  int warps;
};
struct Adder {
  int operator()(int x) const { return x + amount; }
  int amount;
};
using Function = std::function<int(int)>;
using Pointer = int (*)(int);

int twice(int x) { return 2 * x; }
int thrice(int x) { return 3 * x; }
constexpr auto kKnown = glue::noted<glue::Site<901>>([](int x) { return -x; });
constexpr auto kOther = glue::noted<glue::Site<902>>([](int x) { return ~x; });

int warps(const Reducer&) { neverCalled(); }
int choose(Pointer) { neverCalled(); }
int bound(const Function&) { neverCalled(); }
int call(const Function&) { neverCalled(); }
void byValue(const int&, std::span<int>) { neverCalled(); }
void byReference(const int&, std::span<int>) { neverCalled(); }

template <int value>
glue::Argument reducerWith() {
  static constexpr int kValue = value;
  const Layout* constant = keep({.form = Form::Constant,
                                 .hostSize = 4,
                                 .contents = &kNumber<int>,
                                 .expected = &kValue,
                                 .key = "Reducer::warps_"});
  return {"reducer", record(sizeof(Reducer), 0, {{"warps_", 0, 0, constant}}), true};
}

const glue::HostType kKnownType{.name = "lambda 901<>"};
const glue::HostType kTwice{.name = "twice",
                            .address = [] { return reinterpret_cast<glue::FunctionAddress>(twice); }};
const glue::Case kFunctions[] = {{nullptr, 5}, {&kTwice, 6}, {&kKnownType, 7}};
const Layout* const kAdder =
    inPlace(glue::readTarget<Function, Adder>, record(sizeof(Adder), 4, {{"amount", 0, 0, bytes<int>()}}));

const Layout* knownLambda() {
  Layout layout = *embedded(glue::readFunction<Function>, nullptr, record(1, 0, {}));
  layout.bound = &kKnownType;
  return keep(layout);
}

const Layout* anyFunction() {
  Layout* layout = handle<Function>(glue::readFunction<Function>);
  layout->cases = keepAll<glue::Case>({classCase<Adder>(1, kAdder), {&kKnownType, 2, record(1, 0, {})}});
  return layout;
}

const glue::Argument kOut{"out", sequence<std::span<int>>({.written = true}), false};

const bool kDefined[] = {
    define<warps>(kModule, {{"eight", {reducerWith<8>()}, 4}, {"sixteen", {reducerWith<16>()}, 4}}),
    define<choose>(
        kModule,
        {{"tag",
          {{"f", keep({.form = Form::Choice, .hostSize = 8, .deviceSize = 4, .cases = kFunctions}), false}},
          4}}),
    define<bound>(
        kModule, {{"eight", {{"f", knownLambda(), true}}, 4},
                  {"tag", {{"f", embedded(glue::readFunction<Function>, &typeid(Adder), kAdder), true}}, 4}}),
    define<call>(kModule, {{"call", {{"f", anyFunction(), true}}, 4}}),
    define<byValue>(kModule, {{"store", {{"x", inPlace(glue::readObject<int>, bytes<int>()), false}, kOut}}}),
    define<byReference>(kModule,
                        {{"store", {{"x", inPlace(glue::readObject<int>, bytes<int>()), true}, kOut}}}),
};

TEST(Constants, PickTheVariant) {
  EXPECT_EQ(launch<warps>({8}), 8);
  EXPECT_EQ(launch<warps>({16}), 16);
  EXPECT_EQ(errorOf([] { launch<warps>({-4}); }),
            "no kernel of 'eight' was made for these objects\n"
            "  eight.reducer.warps_ is -4, but the kernels were made for 8, 16\n"
            "add this to the configuration, or to one of its variants:\n"
            "constants:\n"
            "  Reducer::warps_: -4");
}

TEST(Functions, APointerBecomesItsTag) {
  EXPECT_EQ(launch<choose>(nullptr), 5);
  EXPECT_EQ(launch<choose>(twice), 6);
  EXPECT_EQ(launch<choose>(kKnown), 7);
}

TEST(Functions, AnUnknownPointerIsNamedIfItCanBe) {
  EXPECT_THAT(errorOf([] { launch<choose>(thrice); }),
              AllOf(HasSubstr("tag.f is another function, which is not in the kernel's set [null, twice, a "
                              "lambda]"),
                    EndsWith("bindings:\n  tag.f: \"*\"")));
  EXPECT_THAT(errorOf([] { launch<choose>(kOther); }), HasSubstr("tag.f is a lambda,"));
  const auto exported = reinterpret_cast<Pointer>(reinterpret_cast<glue::FunctionAddress>(deviceName));
  EXPECT_THAT(errorOf([&] { launch<choose>(exported); }), HasSubstr("\nadd inlay::deviceName"));
}

TEST(Functions, AStdFunctionIsBoundByItsTarget) {
  EXPECT_EQ(launch<bound>(kKnown), 8);
  EXPECT_EQ(launch<bound>(Adder{3}), 3);
  EXPECT_THAT(errorOf([] { launch<bound>(kOther); }),
              AllOf(HasSubstr("eight.f is a lambda, but the kernel was made for another one"),
                    EndsWith("eight.f: \"*\"")));
  EXPECT_THAT(errorOf([] { launch<bound>([y = 1](int) { return y; }); }), HasSubstr("eight.f is a lambda,"));
  EXPECT_THAT(errorOf([] { launch<bound>(twice); }),
              AllOf(HasSubstr("eight.f is a function pointer,"), EndsWith("eight.f: \"*\"")));
  EXPECT_THAT(errorOf([] { launch<bound>({}); }), EndsWith("eight.f: null"));
}

TEST(Functions, FormAClosedSet) {
  EXPECT_EQ(launch<call>(Adder{3}), 3);
  EXPECT_EQ(launch<call>(kKnown), -2);
  EXPECT_EQ(launch<call>({}), 0);
}

TEST(Captures, AreLiveOnlyIfWhatHoldsThemIs) {
  int values[] = {1};
  launch<byValue>(values[0], values);
  EXPECT_THAT(values, ElementsAre(2));
  EXPECT_THAT(errorOf([&] { launch<byReference>(values[0], values); }),
              HasSubstr("writes 'store.out', which overlaps 'store.x'"));
}

}  // namespace
}  // namespace inlay::test
