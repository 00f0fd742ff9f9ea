// Arguments, results, grids, failures and buffers, on whichever device INLAY_DEVICE selects.
#include <unistd.h>

#include <array>
#include <list>
#include <thread>

#include "tables.hpp"

namespace inlay::test {
namespace {

using testing::AllOf;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr const char* kFailures[] = {"a.cpp:3: negative", "a.cpp:9: too large"};
constexpr glue::Header kHeaders[] = {{"tuned/outer.cuh", "#include \"../inner.cuh\"\n#include <found.cuh>\n"},
                                     {"inner.cuh", "constexpr int inner = 40;\n"},
                                     {"with space/found.cuh", "constexpr int found = 2;\n"}};
constexpr const char* kDirectories[] = {"with space"};

constexpr glue::Module kModule{.name = "launch.cu",
                               .text = INLAY_TEST_PREAMBLE R"(
#include "tuned/outer.cuh"
struct Pair { char tag; double value; };
struct __align__(512) Wide { int value; };
struct Loud { int* out; __device__ ~Loud() { *out = 1; } };

KERNEL answer(int* result) { *result = inner + found; }
KERNEL twice(Span<const int> in, Span<int> out) { INLAY_FOR(size_t, i, out.size) out.data[i] = 2 * in.data[i]; }
KERNEL grow(Span<const int> by, Span<int> values) { INLAY_FOR(size_t, i, values.size) values.data[i] += by.data[0]; }
KERNEL mix(char tag, const __grid_constant__ Pair pair, double& total, Pair* result) {
  total += pair.value;
  *result = {char(tag + pair.tag), total};
}
KERNEL last(const int* values, int count, int* result) { *result = values ? values[count - 1] : -1; }
KERNEL lastByExtent(const int* values, int count, int* result) { *result = values[count - 1]; }
KERNEL lastOfEither(const int* values, int* result) { *result = values[0]; }
KERNEL bump(int* counter) { ++*counter; }
KERNEL visit(long long count, Span<int> visits, unsigned* result) {
  INLAY_FOR(long long, i, count) {
    if (i == 3) continue;
    atomicAdd(&visits.data[i], 1);
  }
  INLAY_FOR(int, once, 1) *result = blockDim.x;
}
KERNEL checked(int x, Span<int> out) {
  INLAY_FOR(size_t, i, out.size) {
    x < 0 ? INLAY_FAIL(1) : void();
    if (x > 99) {
      Loud loud{out.data};
      INLAY_FAIL(2);
    }
    out.data[i] = x;
  }
}
KERNEL say(int x) { printf("said %d\n", x); }
KERNEL scaled(int factor, int x, int* result) { *result = factor * x; }
KERNEL offset(int x, int global, int* result) { *result = x + global; }
KERNEL aligned(Span<const Wide> values, Wide* result) {
  result->value = int((size_t(values.data) | size_t(result)) % 512) + values.data[0].value;
}
)",
                               .headers = kHeaders,
                               .includeDirectories = kDirectories,
                               .failures = kFailures,
                               .mayPrint = true};

using In = std::span<const int>;
using Out = std::span<int>;

struct Pair {
  Pair(char tag, double value) : tag(tag), value(value) {}
  char tag;
  double value;
};
struct alignas(512) Wide {
  int value;
};

// NOLINTBEGIN(readability-convert-member-functions-to-static)
struct Scaler {
  int plain(int) { neverCalled(); }
  int constant(int) const noexcept { std::abort(); }
  int expiring(int) && { neverCalled(); }
  int factor = 0;
};
// NOLINTEND(readability-convert-member-functions-to-static)
struct Padding {
  double before = 0;
};
struct DerivedScaler : Padding, Scaler {};

int global = 0;

int answer() noexcept { std::abort(); }
void twice(In, const Out&) { neverCalled(); }
void grow(const std::vector<int>&, std::vector<int>&) { neverCalled(); }
Pair mix(char, const std::string&, Pair, double&) { neverCalled(); }
int last(const int*, int) { neverCalled(); }
int lastByExtent(const int*, int) { neverCalled(); }
int lastOfEither(const int*, const std::vector<int>&) { neverCalled(); }
void bump(int*) { neverCalled(); }
unsigned visit(long long, Out) { neverCalled(); }
void checked(int, Out) { neverCalled(); }
void say(int) { neverCalled(); }
int offset(int) { neverCalled(); }
Wide aligned(std::span<const Wide>) { neverCalled(); }
void unregistered(short) { neverCalled(); }

template <class T>
const T& secondArgument(const void* arguments) {
  return *static_cast<const T*>(static_cast<const void* const*>(arguments)[1]);
}

const glue::Argument kInt{"x", bytes<int>(), false};
const glue::Argument kOut{"out", sequence<Out>({.written = true}), false};
const Kernel kScaled{
    "scaled", {{"this", record(sizeof(Scaler), 4, {{"factor", 0, 0, bytes<int>()}}), true}, kInt}, 4};

const bool kDefined[] = {
    define<answer>(kModule, {{"answer", {}, 4}}),
    define<answer>(kModule, {{"answer", {}, 4}}),
    define<twice>(
        kModule, {{.symbol = "twice", .arguments = {{"in", sequence<In>(), false}, kOut}, .parallel = true}}),
    define<grow>(kModule, {{.symbol = "grow",
                            .arguments = {{"by", sequence<std::vector<int>>({.repeated = true}), true},
                                          {"values", sequence<std::vector<int>>({.written = true}), true}},
                            .parallel = true}}),
    define<mix>(
        kModule,
        {{"mix",
          {{"tag", bytes<char>(), false},
           {"label", nullptr, true},
           {"pair", bytes<Pair>(), false},
           {"total", indirect(Form::Pointer, glue::readObject<double>, bytes<double>(), {.written = true}),
            true}},
          sizeof(Pair)}}),
    define<last>(kModule, {{"last", {{"values", pointer<int>({.indexed = true}), false}, kInt}, 4}}),
    define<lastByExtent>(
        kModule,
        {{"lastByExtent",
          {{"values",
            pointer<int>({.indexed = true,
                          .extent = [](const void* all) -> std::size_t { return secondArgument<int>(all); }}),
            false},
           kInt},
          4}}),
    define<lastOfEither>(
        kModule,
        {{"lastOfEither",
          {{"values",
            pointer<int>(
                {.extent = [](const void* all) { return secondArgument<std::vector<int>>(all).size(); }}),
            false},
           {"sizes", nullptr, true}},
          4}}),
    define<bump>(kModule, {{"bump", {{"counter", pointer<int>({.written = true}), false}}}}),
    define<visit>(kModule, {{"visit", {{"count", bytes<long long>(), false}, kOut}, 4, true}}),
    define<checked>(kModule,
                    {{.symbol = "checked", .arguments = {kInt, kOut}, .parallel = true, .canFail = true}}),
    define<say>(kModule, {{"say", {kInt}}}),
    define<&Scaler::plain>(kModule, {kScaled}),
    define<&Scaler::constant>(kModule, {kScaled}),
    define<&Scaler::expiring>(kModule, {kScaled}),
    define<offset>(kModule, {{"offset", {kInt, {"global", bytes<int>(), true}}, 4}},
                   {[]() -> const void* { return &global; }}),
    define<aligned>(kModule,
                    {{"aligned", {{"values", sequence<std::span<const Wide>>(), false}}, sizeof(Wide)}}),
};

TEST(Launch, HeadersReachTheCompiler) { EXPECT_EQ(launch<answer>(), 42); }

TEST(Launch, ArgumentsConvertAsInTheOrdinaryCall) {
  double total = 1;
  const Pair result = launch<mix>(1, "unread", {2, 0.5}, total);
  EXPECT_EQ(result.tag, 3);
  EXPECT_EQ(result.value, 1.5);
  EXPECT_EQ(total, 1.5);

  int out[2] = {};
  launch<twice>(std::vector{3, 4}, out);
  launch<twice>({out, 1}, {out + 1, 1});
  launch<twice>({}, {});
  EXPECT_THAT(out, ElementsAre(6, 12));

  std::vector values{1, 2};
  launch<grow>({10}, values);
  launch<grow>(std::vector{100}, values);
  EXPECT_THAT(values, ElementsAre(111, 112));
}

template <auto entry, class... Arguments>
constexpr bool kAccepts = std::is_invocable_v<decltype(launch<entry>), Arguments...>;
static_assert(kAccepts<twice, const Buffer<int>&, Buffer<int>&>);
static_assert(!kAccepts<twice, In, const Buffer<int>&> && !kAccepts<twice, In, In>);
static_assert(!kAccepts<twice, Buffer<float>&, Out> && !kAccepts<bump, const std::vector<int>&>);
static_assert(!kAccepts<grow, std::vector<int>, std::vector<int>>);
static_assert(!kAccepts<&Scaler::plain, const Scaler&, int> && !kAccepts<&Scaler::expiring, Scaler&, int>);

TEST(Launch, MemberFunctionsTakeTheirObjectFirst) {
  DerivedScaler derived;
  derived.factor = 3;
  EXPECT_EQ(launch<&Scaler::plain>(derived, 5), 15);
  EXPECT_EQ(launch<&Scaler::plain>(Scaler{4}, 5), 20);
  EXPECT_EQ(launch<&Scaler::constant>(Grid{2, 2}, std::as_const(derived), 6), 18);
  EXPECT_EQ(launch<&Scaler::expiring>(Scaler{2}, 7), 14);
}

TEST(Launch, PointersTakeRanges) {
  const int array[] = {1, 2, 3};
  EXPECT_EQ(launch<last>(array, 3), 3);
  EXPECT_EQ(launch<last>(In(array), 2), 2);
  EXPECT_EQ(launch<last>(std::array{4, 5}, 2), 5);
  EXPECT_EQ(launch<last>(std::vector{6, 7}, 2), 7);
  EXPECT_EQ(launch<last>(Buffer<int>(array), 3), 3);
  EXPECT_EQ(launch<last>(nullptr, 0), -1);
}

TEST(Launch, AnIndexedHostPointerNeedsAnExtent) {
  const std::vector values{1, 2, 3};
  EXPECT_EQ(launch<lastByExtent>(values.data(), 3), 3);
  EXPECT_THAT(errorOf([&] { launch<last>(values.data(), 3); }),
              AllOf(HasSubstr("'last.values'"), HasSubstr("pass a span"), HasSubstr("'extents'")));
  EXPECT_EQ(launch<lastOfEither>(values.data(), values), 1);
  EXPECT_THAT(errorOf([&] { launch<lastOfEither>(values.data(), Buffer<int>(3)); }),
              HasSubstr("a Buffer stands for a vector"));
}

TEST(Launch, GlobalsAreReadAtEachLaunch) {
  for (global = 10; global < 12; ++global) EXPECT_EQ(launch<offset>(1), global + 1);
}

TEST(Launch, KeepsLargeAlignments) {
  const std::vector<Wide> values{{7}};
  EXPECT_EQ(launch<aligned>(values).value, 7);
  EXPECT_EQ(launch<aligned>(Buffer<Wide>(values)).value, 7);
}

TEST(Launch, PrintsBeforeItReturns) {
  testing::internal::CaptureStdout();
  launch<say>(7);
  EXPECT_EQ(write(STDOUT_FILENO, "after", 5), 5);
  EXPECT_EQ(testing::internal::GetCapturedStdout(), "said 7\nafter");
}

TEST(Launch, AnUnregisteredFunctionIsAnError) {
  EXPECT_THAT(
      errorOf([] { launch<unregistered>(1); }),
      AllOf(HasSubstr("void (*)(short)"), HasSubstr("INLAY_ENTRY_POINT"), HasSubstr("inlay_add_kernels")));
}

TEST(Grid, EachIterationRunsOnce) {
  for (const long long count : {-5, 0, 1, 17, 100'003}) {
    std::vector<int> expected(std::max(count, 0LL), 1);
    expected.resize(expected.size() + 4);
    expected[3] = 0;
    for (const Grid& grid : {Grid{1, 1}, Grid{3, 7}, Grid{{2, 3}, {4, 2, 5}}, Grid{1ULL << 40, 512}}) {
      std::vector<int> visits(expected.size());
      EXPECT_EQ(launch<visit>(grid, count, visits), grid.threads.x * grid.threads.y * grid.threads.z);
      EXPECT_EQ(visits, expected);
    }
    std::vector<int> visits(expected.size());
    launch<visit>(count, visits);
    EXPECT_EQ(visits, expected);
  }
}

TEST(Grid, AKernelWithNoLoopRunsOnce) {
  int counter = 0;
  launch<bump>(Grid{8, 64}, &counter);
  launch<bump>(&counter);
  EXPECT_EQ(counter, 2);
}

TEST(Grid, AWrongGeometryIsAnError) {
  const auto errorFor = [](const Grid& grid) { return errorOf([&] { launch<answer>(grid); }); };
  EXPECT_EQ(errorFor({0, 1}), "the Grid has 0 blocks; each dimension must be at least 1");
  EXPECT_EQ(errorFor({1, {4, -1}}),
            "the Grid has 4 x -1 threads per block; each dimension must be at least 1");
  EXPECT_EQ(errorFor({1, {32, 33}}), "the Grid has 32 x 33 threads per block; the limit is 1024");
  EXPECT_THAT(errorFor({1, {1LL << 32, 1LL << 32}}), HasSubstr("the limit is 1024"));
  EXPECT_EQ(errorFor({1, 1, 49153}),
            "the Grid has 49153 bytes of shared memory per block; the limit is 49152");
  EXPECT_EQ(launch<answer>(Grid{1, 1024, 49152}), 42);
}

TEST(Failure, NamesItsSiteAndRunsNoDestructor) {
  Buffer<int> out(100);
  EXPECT_EQ(errorOf([&] { launch<checked>(-1, out); }), "a.cpp:3: negative");
  EXPECT_EQ(errorOf([&] { launch<checked>(100, out); }), "a.cpp:9: too large");
  EXPECT_THAT(out.toVector(), Each(0));
  launch<checked>(5, out);
  EXPECT_THAT(out.toVector(), Each(5));
}

TEST(Failure, StaysWithItsOwnLaunchAmongThreads) {
  std::vector<std::jthread> threads;
  for (const int x : {-1, 1, 100, 2, -1, 3, 100, 4}) {
    threads.emplace_back([x] {
      for (int round = 0; round < 50; ++round) {
        std::vector<int> out(64);
        const std::string error = errorOf([&] { launch<checked>(x, out); });
        EXPECT_EQ(error, x < 0 ? kFailures[0] : x > 99 ? kFailures[1] : "(no error)");
        EXPECT_THAT(out, Each(x < 0 || x > 99 ? 0 : x));
      }
    });
  }
}

TEST(Buffer, StaysOnTheDeviceBetweenLaunches) {
  Buffer<int> values(3);
  EXPECT_THAT(values.toVector(), ElementsAre(0, 0, 0));
  values.upload(std::array{1, 2, 3});
  launch<twice>(values, values);
  launch<grow>(Buffer<int>(std::list{10}), values);
  launch<bump>(values);

  const Buffer<int> moved = std::move(values);
  int out[3];
  moved.download(out);
  EXPECT_THAT(out, ElementsAre(13, 14, 16));
}

TEST(Buffer, HoldsAnyTriviallyCopyableType) {
  EXPECT_THAT(Buffer<bool>(std::vector{true, false}).toVector(), ElementsAre(true, false));
  EXPECT_EQ(Buffer<Pair>(std::vector{Pair(1, 2.5)}).toVector().at(0).value, 2.5);
}

TEST(Buffer, MayBeEmpty) {
  Buffer<int> empty(0);
  launch<twice>(empty, empty);
  EXPECT_TRUE(empty.toVector().empty());
}

TEST(Buffer, WrongSizesAreErrors) {
  Buffer<int> buffer(2);
  std::vector<int> three(3);
  EXPECT_EQ(errorOf([&] { buffer.upload(three); }), "the Buffer has 2 elements, but the span has 3");
  EXPECT_EQ(errorOf([&] { buffer.download(three); }), "the Buffer has 2 elements, but the span has 3");
  EXPECT_THAT(errorOf([] { return Buffer<int>(SIZE_MAX / 2); }), HasSubstr("cannot allocate"));
}

TEST(Buffer, CannotBeWrittenAndReadByAllThreads) {
  Buffer<int> values(4);
  EXPECT_THAT(errorOf([&] { launch<grow>(values, values); }),
              HasSubstr("writes 'grow.values', which overlaps 'grow.by'"));
}

}  // namespace
}  // namespace inlay::test
