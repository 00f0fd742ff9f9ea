// Entry points with several phases, the random stream, and verify.
#include <array>
#include <cassert>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <set>
#include <stdexcept>

#include "compare.hpp"

using inlay::parallel_reduce;
using testing::ElementsAre;

/// Reads what other iterations of an earlier loop wrote, so it is right only if that loop has ended.
void mirror(In from, Out to, int add) {
  parallel_for(to.size(), [&](std::size_t i) { to[i] = from[to.size() - 1 - i] + add; });
}

void number(Out out) {
  parallel_for(out.size(), [&](std::size_t i) { out[i] = static_cast<int>(i); });
}

INLAY_ENTRY_POINT void pingPong(int steps, Out out) {
  Out from = out.first(out.size() / 2);
  Out to = out.last(out.size() / 2);
  number(from);
  for (int step = 0; step < steps; ++step) {
    mirror(from, to, step);
    to[0] += to[1];
    std::swap(from, to);
  }
}

TEST(Phases, RunInOrderWithStatementsBetweenThem) {
  for (const int steps : {0, 1, 2, 7}) expectSameOutput<pingPong>(5000, steps);
}

INLAY_ENTRY_POINT void underCases(int kind, Out out) {
  number(out);
  switch (kind) {
    case 0:
      for (int step = 0; step < 3; ++step) mirror(out.first(4), out.last(4), step);
      break;
    case 1:
      for (int step = 1; step < 3; ++step) mirror(out.last(4), out.first(4), step);
      [[fallthrough]];
    default: out[1] += out[6];
  }
}

TEST(Phases, RunInLoopsDirectlyUnderACase) {
  for (const int kind : {0, 1, 2}) expectSameOutput<underCases>(8, kind);
}

TEST(Phases, KeepABufferOnTheDeviceAndTakeAnyGrid) {
  Ints ordinary(100);
  pingPong(3, ordinary);
  inlay::Buffer<int> buffer(100);
  launch<pingPong>(inlay::Grid{3, 7}, 3, buffer);
  EXPECT_EQ(buffer.toVector(), ordinary);
}

void addToAll(Out out, int amount) {
  parallel_for(out.size(), [&](std::size_t i) { out[i] = out[i] % 1000 * 3 + amount; });
}

bool addUnless(bool skip, Out out) {
  if (skip) return false;
  addToAll(out, 100);
  return true;
}

INLAY_ENTRY_POINT void branch(int mode, Out out) {
  number(out);
  if (mode == 0) return;
  if (mode % 2 == 1) {
    addToAll(out, 1);
  } else {
    addToAll(out, 2);
  }
  for (int round = 0; round < 4; ++round) {
    if (round == mode) continue;
    switch (round + mode) {
      case 2: addToAll(out, 3); [[fallthrough]];
      case 3: addToAll(out, 4); break;
      case 7: return;
      default: out[0] += round;
    }
    if (round + 4 == mode) break;
  }
  if (mode > 1 && addUnless(mode == 3, out)) out[1] = -1;
  do {
    addToAll(out, 5);
  } while (out[2] % 4 != 0 && --mode > 0);
}

TEST(Phases, FollowBranchesLoopsAndReturns) {
  for (int mode = 0; mode < 9; ++mode) expectSameOutput<branch>(40, mode);
}

struct Range {
  int low;
  int high;
};

INLAY_ENTRY_POINT void remember(int seed, Out out) {
  int table[4] = {};
  std::array<int, 2> pair = {seed, 2};
  Range range{seed, seed + 1};
  int& high = range.high;
  const int* cursor = table;
  const int& temporary = seed * 7;
  int& last = out.back();
  const auto weigh = [&](std::size_t i) { return table[i % 4] + pair[i % 2] + *cursor + high + temporary; };
  for (int i = 0; i < 4; ++i) table[i] = i * seed;
  for (const int step : {1, 2, 3}) {
    int fresh[2] = {};
    fresh[step % 2] += step;
    parallel_for(out.size(), [&](std::size_t i) { out[i] += weigh(i) + range.low + fresh[i % 2]; });
    high += last;
    ++cursor;
    table[step] += out[1] % 7;
    ++seed;
    pair[1] = out[0];
  }
  last = range.high + seed;
}

TEST(Phases, KeepLocalsReferencesAndArrays) { expectSameOutput<remember>(50, 3); }

struct Stage {
  virtual ~Stage() = default;
  virtual void run(Out values) = 0;
};

struct Increment : Stage {
  void run(Out values) override { addToAll(values, ++runs[0]); }
  Ints runs = {0};
};

struct Rotate : Stage {
  void run(Out values) override {
    const int first = values[0];
    parallel_for(values.size(), [&](std::size_t i) { saved[i] = values[i]; });
    parallel_for(values.size() - 1, [&](std::size_t i) { values[i] = saved[i + 1]; });
    values.back() = first;
  }
  Ints saved = Ints(5);
};

INLAY_ENTRY_POINT void runStages(const std::vector<std::shared_ptr<Stage>>& stages, Out values) {
  for (const auto& stage : stages) stage->run(values);
}

TEST(Phases, MayBeInVirtualFunctionsThatChangeTheirObjects) {
  const auto increment = std::make_shared<Increment>();
  Ints values = {0, 1, 2, 3, 4};
  launch<runStages>({increment, std::make_shared<Rotate>(), increment}, values);
  EXPECT_THAT(values, ElementsAre(14, 23, 32, 41, 5));
  EXPECT_THAT(increment->runs, ElementsAre(2));
}

INLAY_ENTRY_POINT void narrate(Out out) {
  for (int step = 0; step < 2; ++step) {
    std::printf("before %d\n", out[1]);
    addToAll(out, 1);
  }
  std::printf("after %d\n", out[1]);
}

TEST(Phases, PrintOnceBetweenLoops) {
  Ints values(1000);
  testing::internal::CaptureStdout();
  launch<narrate>(values);
  EXPECT_EQ(testing::internal::GetCapturedStdout(), "before 0\nbefore 1\nafter 4\n");
}

constexpr int kFailingLine = __LINE__ + 3;

INLAY_ENTRY_POINT int failIn(int phase, Out out) {
  if (phase == 0) throw std::runtime_error("at the start");
  parallel_for(out.size(), [&]([[maybe_unused]] std::size_t i) { assert(phase != 1 || i != 5); });
  if (phase == 2) std::abort();
  const int sum = parallel_reduce(9, 0, [&](int i) { return phase == 3 ? throw 1 : i; }, std::plus<>());
  assert(phase != 4);
  addToAll(out, 1);
  return sum;
}

TEST(Phases, StopAtAFailureInAnyOfThem) {
  inlay::Buffer<int> buffer(10);
  for (int phase = 0; phase < 5; ++phase) {
    EXPECT_THAT(errorOf([&] { launch<failIn>(phase, buffer); }),
                HasSubstr("phases_test.cpp:" + std::to_string(kFailingLine + phase)));
  }
  EXPECT_EQ(buffer.toVector(), Ints(10));
  EXPECT_EQ(launch<failIn>(5, buffer), 36);
}

INLAY_ENTRY_POINT void cells(int rows, short columns, Out out) {
  parallel_for(rows, columns,
               [&](int row, short column) { out[row * columns + column] += 100 * row + column + 1; });
}

TEST(TwoDimensions, VisitEachCellOnce) {
  expectSameOutput<cells>(2000, 37, short{41});
  Ints values(6);
  launch<cells>(2, 3, values);
  launch<cells>(-2, -3, values);
  launch<cells>(2, 0, values);
  EXPECT_THAT(values, ElementsAre(1, 2, 3, 101, 102, 103));
}

int sumOf(In values) {
  return parallel_reduce(values.size(), 0, [&](std::size_t i) { return values[i]; }, std::plus<>());
}

INLAY_ENTRY_POINT int halveUntil(int limit, Out values) {
  int rounds = 0;
  while (sumOf(values) > limit) {
    parallel_for(values.size(), [&](std::size_t i) { values[i] /= 2; });
    ++rounds;
  }
  return 1000 * rounds + sumOf(values.first(2)) - sumOf(values.last(1));
}

TEST(ParallelReduce, MayDecideALoopAndStandInAnExpression) {
  Ints values(1000, 64);
  EXPECT_EQ(launch<halveUntil>(4000, values), 4004);
  EXPECT_EQ(values, Ints(1000, 4));
}

INLAY_ENTRY_POINT void nested(int count, Out out) {
  number(out);
  const auto last = [](int /*a*/, int b) { return b; };
  out[0] = parallel_reduce(count, 5, [&](int i) { return sumOf(out.first(i)); }, std::plus<>());
  out[1] = parallel_reduce(count, -1, [&](int i) { return i; }, last);
  const std::size_t half = out.size() / 2;
  parallel_for(half, [&](std::size_t i) { out[half + i] = sumOf(out.first(i)); });
}

TEST(ParallelReduce, IsSerialInsideAnotherLoop) {
  for (const int count : {-1, 0, 1, 300}) expectSameOutput<nested>(600, count);
}

INLAY_ENTRY_POINT inlay::RandomBlock encrypt(inlay::RandomBlock counter, std::uint64_t key) {
  return inlay::philox(counter, key);
}

// The known-answer vectors of Random123 for philox4x32 with 10 rounds.
TEST(Philox, GivesThePublishedVectors) {
  const auto expect = [](inlay::RandomBlock counter, std::uint64_t key, std::array<std::uint32_t, 4> words) {
    EXPECT_THAT(encrypt(counter, key).words, testing::ElementsAreArray(words));
    EXPECT_THAT(launch<encrypt>(counter, key).words, testing::ElementsAreArray(words));
  };
  expect({}, 0, {0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8});
  expect({{~0U, ~0U, ~0U, ~0U}}, ~0ULL, {0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd});
  expect({{0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344}}, 0x299f31d0a4093822,
         {0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1});
}

INLAY_ENTRY_POINT double drawFrom(inlay::Random& random) {
  const double bits = random();
  const double single = random.uniform_float();
  return bits + single + random.uniform_double();
}

TEST(Random, IsTheSameOnTheDeviceAndGoesOnAfterwards) {
  inlay::Random ordinary(1, 2, 3);
  inlay::Random launched = ordinary;
  for (int round = 0; round < 3; ++round) EXPECT_EQ(launch<drawFrom>(launched), drawFrom(ordinary));
  EXPECT_EQ(launched(), ordinary());
}

INLAY_ENTRY_POINT void drawInOneLoop(Out out) {
  const int before = inlay::random_int();
  parallel_for(out.size(), [&](std::size_t i) { out[i] = before ^ inlay::random_int(); });
}

INLAY_ENTRY_POINT void drawSerially(Out out) {
  for (int& value : out) value = inlay::random_int();
}

INLAY_ENTRY_POINT void drawEverywhere(Out out) {
  const auto draw = [](int) { return inlay::random_int(); };
  out[0] = draw(0);
  for (int round = 0; round < 2; ++round) {
    parallel_for(10, [&](int i) { out[10 + 10 * round + i] = draw(i); });
    out[1 + round] = draw(0);
  }
  parallel_for(10, [&](int i) { out[30 + i] = i; });
  out[3] = parallel_reduce(70'000, 0, draw, std::bit_xor<>());
  parallel_for(3, 4, [&](int row, int column) {
    parallel_for(2, [&](int i) { out[40 + 8 * row + 2 * column + i] = draw(i); });
  });
  out[4] = draw(0);
}

template <auto entry>
Ints ordinaryDraws(std::uint64_t seed) {
  Ints values(64);
  inlay::seed_random_stream(seed);
  entry(values);
  return values;
}

template <auto entry>
Ints launchedDraws(std::uint64_t seed, const inlay::Grid& grid = {2, 5}) {
  Ints values(64);
  inlay::seed_random_stream(seed);
  launch<entry>(grid, values);
  return values;
}

TEST(RandomStream, IsTheSameInTheOrdinaryCallAndTheLaunch) {
  EXPECT_EQ(launchedDraws<drawSerially>(1), ordinaryDraws<drawSerially>(1));
  EXPECT_EQ(launchedDraws<drawInOneLoop>(1), ordinaryDraws<drawInOneLoop>(1));
  EXPECT_EQ(launchedDraws<drawEverywhere>(1), ordinaryDraws<drawEverywhere>(1));
  EXPECT_EQ(launchedDraws<drawEverywhere>(1, {1, 1}), ordinaryDraws<drawEverywhere>(1));
}

TEST(RandomStream, DiffersBySeedLaunchLoopAndIteration) {
  std::set<int> seen;
  for (const int seed : {1, 2}) {
    inlay::seed_random_stream(seed);
    for (int round = 0; round < 2; ++round) {
      Ints values(64);
      launch<drawEverywhere>(values);
      seen.insert(values.begin() + 10, values.begin() + 30);
    }
  }
  EXPECT_EQ(seen.size(), 80);
}

TEST(RandomStream, LetsOrdinaryCallsKeepInStepWithLaunches) {
  Ints launched = launchedDraws<drawInOneLoop>(5);
  launch<drawInOneLoop>(launched);
  Ints ordinary = ordinaryDraws<drawInOneLoop>(5);
  inlay::advance_random_stream();
  drawInOneLoop(ordinary);
  EXPECT_EQ(launched, ordinary);
}

INLAY_ENTRY_POINT void drawWithRand(Out out) {
  const int before = std::rand();  // NOLINT(misc-predictable-rand): it is replaced
  parallel_for(out.size(),
               [&](std::size_t i) { out[i] = before ^ std::rand(); });  // NOLINT(misc-predictable-rand)
}

TEST(RandomStream, CanReplaceRand) {
  EXPECT_EQ(launchedDraws<drawWithRand>(9), ordinaryDraws<drawInOneLoop>(9));
}

TEST(Verify, AgreesAcrossPhasesAndTheRandomStream) {
  Ints values(64, 64);
  const inlay::Report halved = inlay::verify<halveUntil>(1024, values);
  EXPECT_TRUE(halved) << halved;
  EXPECT_EQ(values, Ints(64, 16));
  const inlay::Report drawn = inlay::verify<drawEverywhere>(values);
  EXPECT_TRUE(drawn) << drawn;
}

float roughRoot(float x) { return (1 + x) / 2; }
int hostAnswer() { return 1; }
int deviceAnswer() { return 2; }

struct Sample {
  int id;
  float value;
};

INLAY_ENTRY_POINT void takeRoots(std::span<Sample> samples) {
  parallel_for(samples.size(), [&](std::size_t i) { samples[i].value = roughRoot(samples[i].value); });
}

INLAY_ENTRY_POINT int answer() { return hostAnswer(); }

TEST(Verify, NamesTheFirstDifferenceAndTheIntrinsic) {
  std::vector<Sample> samples = {{0, 1}, {1, 1.001f}, {2, 4}, {3, 9}};
  const inlay::Report report = inlay::verify<takeRoots>(samples);
  EXPECT_FALSE(report);
  EXPECT_EQ(report.differences, 2);
  EXPECT_THAT(report.message, AllOf(HasSubstr("samples[2].value is 2.5"), HasSubstr("roughRoot"),
                                    HasSubstr("sqrtf"), testing::Not(HasSubstr("hostAnswer"))));
  EXPECT_EQ(samples[3].value, 3);
  EXPECT_TRUE(inlay::verify<takeRoots>(inlay::Tolerance{.relative = 0.2}, samples));
}

TEST(Verify, ComparesTheResultAndNamesTheReplacement) {
  const inlay::Report report = inlay::verify<answer>();
  EXPECT_FALSE(report);
  EXPECT_THAT(report.message, AllOf(HasSubstr("hostAnswer"), HasSubstr("deviceAnswer")));
}
