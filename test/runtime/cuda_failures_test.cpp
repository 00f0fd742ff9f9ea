// A failure at each call of the stand-in driver: it is reported, nothing leaks or goes on running, host data
// is as it was, and the next launch works.
#include <algorithm>

#include "device.hpp"
#include "stand_in_driver.hpp"
#include "stream_kernels.hpp"

namespace inlay::test {
namespace {

using testing::Each;
using testing::HasSubstr;

StandInDriver& driver = standInDriver();

constexpr glue::Module kModule{.name = "failures.cu", .text = INLAY_TEST_PREAMBLE R"(
__constant__ int step;
KERNEL addTo(Span<char> a, Span<char> b, Span<char> c, Span<int> seconds, int* result) {
  if (step == 0) INLAY_FAIL(1);
  INLAY_FOR(size_t, i, a.size) a.data[i] += step;
  INLAY_FOR(size_t, i, b.size) b.data[i] += step;
  INLAY_FOR(size_t, i, c.size) c.data[i] += step;
  INLAY_FOR(size_t, i, seconds.size) seconds.data[i] += step;
  INLAY_FOR(int, once, 1) *result = 7;
}
)"};

using Chars = std::span<char>;

int addTo(int, Chars, Chars, Chars, std::span<Pair>) { neverCalled(); }

const glue::Argument kChars{"chars", sequence<Chars>({.written = true}), false};
const glue::Kernel kAddTo{
    .symbol = "addTo",
    .variant = "",
    .arguments =
        taking({{"step", bytes<int>(), false, "step"},
                kChars,
                kChars,
                kChars,
                {"pairs",
                 sequence<std::span<Pair>>({.written = true}, record(8, 4, {{"second", 4, 0, bytes<int>()}})),
                 false}}),
    .resultSize = 4,
    .parallel = true,
    .canFail = true,
    .recursionLimit = 3};
const bool kDefined = defineKernel<addTo>(kModule, kAddTo);

/// What the driver holds, but for memory that is kept for later launches.
std::array<int, 3> holdings() {
  releaseKeptMemory();
  runtime::device().wait(nullptr);
  return {driver.allocations, driver.modules, driver.retainedContexts};
}

/// Runs `action` with its driver call number `index` failing. Returns whether it threw.
template <class Action>
bool throwsWithFailure(std::size_t index, const Action& action) {
  driver.calls.clear();
  driver.failingCall = index;
  testing::internal::CaptureStderr();
  const std::string error = errorOf(action);
  const std::string warning = testing::internal::GetCapturedStderr();
  driver.failingCall = -1;
  if (index < driver.calls.size()) {
    EXPECT_THAT(error + warning,
                HasSubstr(driver.calls[index] + " failed: unknown error (CUDA_ERROR_UNKNOWN)"));
  }
  EXPECT_EQ(pushedContexts(), 0U);
  EXPECT_FALSE(isDeviceBusy());
  return error != "(no error)";
}

/// Runs `action` once for each driver call that it makes, with that call failing. `check` learns whether it
/// threw, which it does not if only a cleanup failed.
template <class Action, class Check>
void failEachCall(const Action& action, const Check& check) {
  action();
  const std::array before = holdings();
  const std::size_t events = liveEvents();
  driver.calls.clear();
  action();
  const std::vector<std::string> calls = driver.calls;
  for (std::size_t i = 0; i < calls.size(); ++i) {
    SCOPED_TRACE(calls[i] + ", call " + std::to_string(i));
    holdings();
    check(throwsWithFailure(i, action));
    EXPECT_EQ(driver.calls.at(i), calls[i]);
    EXPECT_EQ(holdings(), before);
    action();
    check(false);
  }
  EXPECT_EQ(liveEvents(), events);
}

template <class Action>
void failEachCall(const Action& action) {
  failEachCall(action, [](bool) {});
}

/// Host memory of each kind that is copied back in its own way.
struct Outputs {
  void expectRaisedBy(int step) const {
    for (const std::vector<char>* values : {&small, &large, &larger})
      EXPECT_TRUE(*values == std::vector<char>(values->size(), static_cast<char>(1 + step)));
    EXPECT_THAT(pairs, Each(testing::FieldsAre(1, 1 + step)));
  }

  std::vector<char> small = std::vector<char>(10, 1);
  std::vector<char> large = std::vector<char>(70'000, 1);
  std::vector<char> larger = std::vector<char>(80'000, 1);
  std::vector<Pair> pairs = std::vector<Pair>(3, {1, 1});
};

/// The parameter tells whether launches are on a stream.
class DriverFailure : public testing::TestWithParam<bool> {
 protected:
  template <auto entry, class... Arguments>
  int run(Arguments&&... arguments) {
    if (!GetParam()) return launch<entry>(std::forward<Arguments>(arguments)...);
    Stream stream = Stream::wrap(own_.handle());
    return launch<entry>.on(stream)(std::forward<Arguments>(arguments)...).get();
  }

 private:
  Stream own_;
};

INSTANTIATE_TEST_SUITE_P(, DriverFailure, testing::Bool(),
                         [](const auto& test) { return test.param ? "OnAStream" : "Plain"; });

TEST_P(DriverFailure, InALaunchThatWritesHostMemory) {
  Outputs out;
  failEachCall(
      [&] {
        out = {};
        driver.stackBytes = 1024;
        EXPECT_EQ(run<addTo>(2, out.small, out.larger, out.large, out.pairs), 7);
      },
      [&](bool threw) { out.expectRaisedBy(threw ? 0 : 2); });
}

TEST_P(DriverFailure, InALaunchWithBuffers) {
  Buffer<char> buffer(10);
  failEachCall([&] { EXPECT_EQ(run<addTo>(1, buffer, Chars(), Chars(), std::span<Pair>()), 7); });
}

TEST_P(DriverFailure, InALaunchThatOnlyReads) {
  for (const int count : {10, 100'000}) {
    const std::vector<int> values(count, 3);
    failEachCall([&] { EXPECT_EQ(run<last>(values), 3); });
    failEachCall([&] { EXPECT_EQ(run<last>(Resident(values)), 3); });
  }
}

TEST_P(DriverFailure, InALaunchWithPhases) {
  std::vector<int> values;
  run<phased>(0, values = {0});  // from now on its phases are guessed
  failEachCall([&] { EXPECT_EQ(run<phased>(2, values = {1, 1}), 3); },
               [&](bool threw) { EXPECT_THAT(values, Each(threw ? 1 : 3)); });
}

TEST_P(DriverFailure, InALaunchWhoseKernelFails) {
  failEachCall([&] {
    try {
      run<checked>(0);
      ADD_FAILURE() << "the kernel's failure was lost";
    } catch (const Error& error) {
      if (std::string_view(error.what()) != kStreamFailures[1]) throw;
    }
  });
  EXPECT_EQ(run<checked>(5), 5);
}

TEST_P(DriverFailure, InAFirstLaunch) {
  launch<checked>(1);
  Stream stream;
  const Chars none;
  const std::span<Pair> noPairs;
  const int step = 1;
  const detail::HostArgument arguments[] = {{&step}, {&none}, {&none}, {&none}, {&noPairs}};
  for (std::size_t i = 0, count = 1; i < count; ++i) {
    SCOPED_TRACE("call " + std::to_string(i));
    const std::string name = "first launch " + std::to_string(2 * i + GetParam());
    glue::registerEntryPoint(name.c_str(), entryPoint(kept<glue::Module>({kModule}).front(), {kAddTo}));
    const glue::EntryKey key{.type = nullptr, .address = {}, .identity = name.c_str()};
    const auto action = [&] {
      const auto fill = [&](std::span<std::byte> result) {
        if (!GetParam()) return detail::launch(key, nullptr, arguments, result);
        Stream borrowed = Stream::wrap(stream.handle());
        detail::await(
            detail::launchOn(detail::StreamAccess::state(borrowed), key, nullptr, arguments, 4, {}).get(),
            result);
      };
      EXPECT_EQ(detail::resultOf<int>(fill), 7);
    };

    const auto [allocations, modules, contexts] = holdings();
    throwsWithFailure(i, action);
    count = i < driver.calls.size() ? i + 2 : 0;
    action();
    EXPECT_EQ(holdings(), (std::array{allocations + 1, modules + 1, contexts})) << "a module and its alarm";
  }
}

TEST(DriverFailures, InOpeningTheDevice) {
  // With "auto", so that a GPU that fails is seen not to fall back to the CPU.
  failEachCall([] { runtime::openDevice("auto")->load(kModule, std::array{&kAddTo})->prepare(kAddTo); });
}

TEST(DriverFailures, InABuffer) {
  failEachCall([] { EXPECT_THAT(Buffer<int>(4).toVector(), Each(0)); });
  std::vector<int> values;
  failEachCall(
      [&] {
        values = {1, 1};
        Buffer<int>(std::vector{2, 2}).download(values);
      },
      [&](bool threw) { EXPECT_THAT(values, Each(threw ? 1 : 2)); });
}

TEST(DriverFailures, InAStreamsOwnLife) {
  failEachCall([] {
    Stream stream;
    launch<checked>.on(stream)(1);
    stream.wait();
  });
}

}  // namespace
}  // namespace inlay::test
