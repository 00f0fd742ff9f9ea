// CUDA's own model, constants, and functions that a launch supplies.
#include <algorithm>
#include <cassert>
#include <cstdint>
#include <numeric>

#include "compare.hpp"

using inlay::blockDim;
using inlay::blockIdx;
using inlay::Grid;
using inlay::gridDim;
using inlay::threadIdx;
using testing::ElementsAre;

Ints countTo(int count) {
  Ints values(count);
  std::iota(values.begin(), values.end(), 0);
  return values;
}

unsigned flatten(inlay::Index3 index, const inlay::Index3& size) {
  return (index.z * size.y + index.y) * size.x + index.x;
}

unsigned globalIndex() {
  return flatten(blockIdx, gridDim) * blockDim.x * blockDim.y * blockDim.z + flatten(threadIdx, blockDim);
}

INLAY_ENTRY_POINT void number(Out out) { out[globalIndex()] += static_cast<int>(globalIndex()); }

TEST(Indices, CoverThreeDimensionsOnce) {
  Ints values(720);
  launch<number>(Grid{{2, 3, 4}, {5, 3, 2}}, values);
  EXPECT_EQ(values, countTo(720));
}

INLAY_ENTRY_POINT void ownCopy(int start, Out out) {
  start += static_cast<int>(threadIdx.x);
  out = out.subspan(threadIdx.x);
  out[0] = start;
}

TEST(Threads, HaveTheirOwnParameters) {
  Ints values(3);
  launch<ownCopy>(Grid{1, 3}, 10, values);
  EXPECT_THAT(values, ElementsAre(10, 11, 12));
}

/// The value of the next thread, through an array that all calls share.
template <class T>
T fromNeighbour(T value) {
  INLAY_SHARED T slots[64];
  slots[threadIdx.x] = value;
  inlay::sync_block();
  const T next = slots[(threadIdx.x + 1) % blockDim.x];
  inlay::sync_block();
  return next;
}

INLAY_ENTRY_POINT void rotateThrice(Out values) {
  int& value = values[globalIndex()];
  value = static_cast<int>(fromNeighbour<double>(fromNeighbour(fromNeighbour(value))));
}

TEST(SharedMemory, MayBeDeclaredInAHelperAndIsPerBlock) {
  Ints values = countTo(128);
  Ints expected = values;
  std::rotate(expected.begin(), expected.begin() + 3, expected.begin() + 64);
  std::rotate(expected.begin() + 64, expected.begin() + 67, expected.end());
  launch<rotateThrice>(Grid{2, 64}, values);
  EXPECT_EQ(values, expected);
}

int& blockCounter() {
  INLAY_SHARED int counter;
  return counter;
}

struct Tally {
  virtual ~Tally() = default;
  virtual int exchange(int value) const = 0;
};

struct SharedTally : Tally {
  int exchange(int value) const override {
    INLAY_SHARED int kept;
    if (value > 0) kept = value;
    return kept;
  }
};

INLAY_ENTRY_POINT void countThreads(const Tally& tally, Out out) {
  if (threadIdx.x == 0) blockCounter() = tally.exchange(1000) - 900;
  inlay::sync_block();
  inlay::atomic_add(&blockCounter(), 1);
  inlay::sync_block();
  if (threadIdx.x == 1) out[blockIdx.x] = blockCounter() + tally.exchange(0);
}

TEST(SharedMemory, IsOneVariableHoweverOftenItsFunctionIsInlined) {
  Ints counts(2);
  launch<countThreads>(Grid{2, 70}, SharedTally(), counts);
  EXPECT_THAT(counts, ElementsAre(1170, 1170));
}

INLAY_ENTRY_POINT void reverseDynamically(Out values) {
  auto* halves = inlay::dynamic_shared<double>();
  int* rests = inlay::dynamic_shared<int>(blockDim.x * sizeof(double));
  INLAY_SHARED int bias;
  if (threadIdx.x == 0) bias = 100;
  halves[threadIdx.x] = 0.5 * values[threadIdx.x];
  rests[threadIdx.x] = values[threadIdx.x];
  inlay::sync_block();
  const unsigned other = blockDim.x - 1 - threadIdx.x;
  values[threadIdx.x] = static_cast<int>(2 * halves[other]) + rests[other] + bias;
}

TEST(SharedMemory, MayBeDynamic) {
  Ints values = {1, 2, 3};
  launch<reverseDynamically>(Grid{1, 3, 3 * (sizeof(double) + sizeof(int))}, values);
  EXPECT_THAT(values, ElementsAre(106, 104, 102));
}

INLAY_ENTRY_POINT void readAcrossBarrier(Out values) {
  const int before = values[1 - threadIdx.x];
  inlay::sync_block();
  values[threadIdx.x] = 10 * before;
  inlay::sync_block();
  values[2 + threadIdx.x] = before + values[1 - threadIdx.x];
}

TEST(Barriers, OrderReadsAndWrites) {
  Ints values = {1, 2, 0, 0};
  launch<readAcrossBarrier>(Grid{1, 2}, values);
  EXPECT_THAT(values, ElementsAre(20, 10, 12, 21));
}

INLAY_ENTRY_POINT void vote(Out out) {
  const unsigned thread = threadIdx.x;
  // Every thread must make these calls, although only one uses the results.
  const int count = inlay::sync_block_count(thread % 3 == 0);
  const bool all = inlay::sync_block_all(thread < 63);
  const bool any = inlay::sync_block_any(thread == 5);
  const unsigned ballot = inlay::warp_ballot(thread % 32 < 3 || thread == 40);
  const bool warpAll = inlay::warp_all(thread >= 32);
  const bool warpAny = inlay::warp_any(thread == 5);
  if (thread != 33) return;
  out[0] = count;
  out[1] = all;
  out[2] = any;
  out[3] = static_cast<int>(ballot);
  out[4] = warpAll;
  out[5] = warpAny;
}

TEST(Votes, CoverTheBlockOrTheWarp) {
  Ints results(6, -1);
  launch<vote>(Grid{1, 64}, results);
  EXPECT_THAT(results, ElementsAre(22, 0, 1, 0x107, 1, 0));
}

struct Odd {
  char bytes[5];
};

struct Shuffled {
  int broadcast;
  double up;
  std::int64_t down;
  char across;
  Odd odd;
  int masked;
};

INLAY_ENTRY_POINT void shuffleAll(std::span<Shuffled> out) {
  const int thread = static_cast<int>(threadIdx.x);
  const auto byte = static_cast<char>(thread);
  Shuffled& mine = out[thread];
  mine.broadcast = inlay::shuffle(thread, 7);
  mine.up = inlay::shuffle_up(thread + 0.5, 2);
  mine.down = inlay::shuffle_down(std::int64_t{thread} << 40, 3);
  mine.across = inlay::shuffle_xor(byte, 1);
  mine.odd = inlay::shuffle_xor(Odd{{1, 2, 3, 4, byte}}, 16);
  inlay::sync_warp();
  if (thread % 32 < 4) mine.masked = inlay::shuffle(thread, 3, 0xF);
}

TEST(Shuffles, MoveAnyPlainTypeWithinEachWarp) {
  std::vector<Shuffled> results(64);
  launch<shuffleAll>(Grid{1, 64}, results);
  for (int thread = 0; thread < 64; ++thread) {
    const int lane = thread % 32;
    const Shuffled& got = results[thread];
    EXPECT_EQ(got.broadcast, thread - lane + 7);
    EXPECT_EQ(got.up, (lane < 2 ? thread : thread - 2) + 0.5);
    EXPECT_EQ(got.down, std::int64_t{lane > 28 ? thread : thread + 3} << 40);
    EXPECT_EQ(got.across, thread ^ 1);
    EXPECT_THAT(got.odd.bytes, ElementsAre(1, 2, 3, 4, thread ^ 16));
    EXPECT_EQ(got.masked, lane < 4 ? thread - lane + 3 : 0);
  }
}

struct Totals {
  long sum = 0;
  long least = 0;
  unsigned long greatest = 0;
  unsigned ands = ~0U;
  long long ors = 0;
  int xors = 0;
  int winners = 0;
  long claimed = -1;
  float exchanged = 0;
  float single = 0;
  double real = 0;
};

INLAY_ENTRY_POINT void combine(int count, Totals& totals) {
  parallel_for(count, [&](int i) {
    inlay::atomic_add(&totals.sum, -i);
    inlay::atomic_min(&totals.least, 5 - i);
    inlay::atomic_max(&totals.greatest, static_cast<unsigned long>(5L - i));
    inlay::atomic_and(&totals.ands, ~(1U << i % 8));
    inlay::atomic_or(&totals.ors, 1LL << i % 40);
    inlay::atomic_xor(&totals.xors, i * i);
    if (inlay::atomic_compare_exchange(&totals.claimed, -1, 7) == -1) inlay::atomic_add(&totals.winners, 1);
    inlay::atomic_add(&totals.single, inlay::atomic_exchange(&totals.exchanged, 1));
    inlay::atomic_add(&totals.real, 0.5);
  });
}

TEST(Atomics, GiveWhatTheOrdinaryCallGives) {
  Totals totals;
  const inlay::Report report = inlay::verify<combine>(5000, totals);
  EXPECT_TRUE(report) << report;
  EXPECT_EQ(totals.least, -4994);
  EXPECT_EQ(totals.winners, 1);
}

INLAY_ENTRY_POINT void histogram(In values, Out bins) {
  INLAY_SHARED int local[4];
  if (threadIdx.x < 4) local[threadIdx.x] = 0;
  inlay::sync_block();
  parallel_for(values.size(), [&](std::size_t i) { inlay::atomic_add(&local[values[i] % 4], 1); });
  inlay::sync_block();
  if (threadIdx.x < 4) inlay::atomic_add(&bins[threadIdx.x], local[threadIdx.x]);
}

TEST(Threads, MayShareAParallelFor) {
  Ints bins(4);
  launch<histogram>(Grid{3, 32}, countTo(1002), bins);
  EXPECT_THAT(bins, ElementsAre(251, 251, 250, 250));
}

constexpr int kFirstBarrier = __LINE__ + 4;

INLAY_ENTRY_POINT void diverge(Out out) {
  if (threadIdx.x < 16) {
    out[0] = inlay::sync_block_count(true);
  } else {
    inlay::sync_block();
  }
}

TEST(Barriers, ThatDifferAreAnErrorOnTheCpu) {
  if (inlay::deviceName() != "cpu") GTEST_SKIP() << "CUDA leaves this undefined";
  Ints values(1);
  EXPECT_THAT(errorOf([&] { launch<diverge>(Grid{1, 64}, values); }),
              AllOf(HasSubstr("threads_test.cpp:" + std::to_string(kFirstBarrier)),
                    HasSubstr("threads_test.cpp:" + std::to_string(kFirstBarrier + 2))));
}

INLAY_ENTRY_POINT INLAY_LAUNCH_BOUNDS(64, 2) void bounded([[maybe_unused]] unsigned failing, Out out) {
  assert(threadIdx.x != failing);
  inlay::sync_block();
  out[threadIdx.x] = 1;
}

TEST(Barriers, DoNotWaitForAThreadThatFailed) {
  Ints values(64);
  EXPECT_THAT(errorOf([&] { launch<bounded>(Grid{1, 64}, 5, values); }), HasSubstr("threads_test.cpp:"));
  launch<bounded>(Grid{1, 64}, 64, values);
  EXPECT_EQ(values, Ints(64, 1));
}

TEST(Geometry, IsChecked) {
  Ints values(2048);
  EXPECT_THAT(errorOf([&] { launch<number>(values); }), HasSubstr("Grid"));
  EXPECT_THAT(errorOf([&] { launch<number>(Grid{1, 1025}, values); }), HasSubstr("1024"));
  EXPECT_THAT(errorOf([&] { launch<bounded>(Grid{1, 65}, 99, values); }), HasSubstr("64"));
  EXPECT_THAT(errorOf([&] { launch<reverseDynamically>(Grid{1, 1, 49'152}, values); }),
              HasSubstr("shared memory"));
  EXPECT_EQ(values, Ints(2048));
}

struct Filter {
  int taps[3];
  double gain;
};

INLAY_CONSTANT_MEMORY Filter filter;
INLAY_CONSTANT_MEMORY int bias = 1;

INLAY_ENTRY_POINT void convolve(Out out) {
  parallel_for(out.size(),
               [&](std::size_t i) { out[i] = static_cast<int>(filter.gain * filter.taps[i % 3]) + bias; });
}

TEST(ConstantMemory, IsFilledAtEachLaunch) {
  for (const int round : {1, 2}) {
    filter = {{round, 5, 7}, 2.0 * round};
    bias += round;
    expectSameOutput<convolve>(10);
  }
}

enum class Order { kSame, kReversed };
constexpr int kWide = 8;

template <class T>
class Tile {
 public:
  explicit Tile(int size, Order order = Order::kReversed) : size_(size), order_(order) {}

  INLAY_ENTRY_POINT void reorder(std::span<T> values) const {
    const int last = size_ - 1;
    const inlay::SharedArray<T> tile(last + 1);
    tile[threadIdx.x] = values[globalIndex()];
    inlay::sync_block();
    values[globalIndex()] = tile[order_ == Order::kReversed ? tile.size() - 1 - threadIdx.x : threadIdx.x];
  }

 private:
  int size_;
  Order order_;
};

TEST(Constants, SizeASharedArrayInEachVariantAndInstance) {
  Ints values = countTo(8);
  launch<&Tile<int>::reorder>(Grid{2, 4}, Tile<int>(4), values);
  EXPECT_THAT(values, ElementsAre(3, 2, 1, 0, 7, 6, 5, 4));
  launch<&Tile<int>::reorder>(Grid{1, kWide}, Tile<int>(kWide), values);
  EXPECT_THAT(values, ElementsAre(4, 5, 6, 7, 0, 1, 2, 3));
  std::vector<double> reals = {1, 2, 3, 4};
  launch<&Tile<double>::reorder>(Grid{1, 4}, Tile<double>(4), reals);
  EXPECT_THAT(reals, ElementsAre(4, 3, 2, 1));
}

INLAY_ENTRY_POINT float scaled(float x, float factor, bool negates) {
  return negates ? -x * factor : x * factor;
}

TEST(Constants, MayBeParameters) {
  EXPECT_SAME_RESULT(scaled, 3.0f, 0.5f, false);
  EXPECT_SAME_RESULT(scaled, 3.0f, -3.0f, true);
}

TEST(Constants, RefuseAValueThatNoVariantHas) {
  Ints values(8);
  EXPECT_THAT(errorOf([&] { launch<&Tile<int>::reorder>(Grid{1, 5}, Tile<int>(5), values); }),
              AllOf(HasSubstr("size_"), HasSubstr("5")));
  EXPECT_THAT(errorOf([&] { launch<&Tile<int>::reorder>(Grid{1, 4}, Tile<int>(4, Order::kSame), values); }),
              HasSubstr("order_"));
  EXPECT_THAT(errorOf([] { launch<scaled>(1, 0.5f, true); }), HasSubstr("scaled."));
  EXPECT_THAT(errorOf([] { launch<scaled>(1, -0.0f, false); }), HasSubstr("scaled.factor: -0.0"));
}

struct Point {
  int x;
  int y;
};

INLAY_SUPPLIED_FUNCTION int score(Point point, int weight);
INLAY_SUPPLIED_FUNCTION void adjust(int& value);

INLAY_ENTRY_POINT int scoreAll(Out out) {
  parallel_for(static_cast<int>(out.size()), [&](int i) { out[i] = score({i, 2}, 10); });
  adjust(out[0]);
  return out[0];
}

TEST(SuppliedFunctions, TakeStructsAndReferences) {
  Ints values(3);
  const auto launcher = launch<scoreAll>.with(inlay::expression<score>("point.x * weight + point.y"),
                                              inlay::body<adjust>("value = -value;"));
  EXPECT_EQ(launcher(values), -2);
  EXPECT_THAT(values, ElementsAre(-2, 12, 22));
}

TEST(SuppliedFunctions, MustBeGivenAndCorrect) {
  Ints values(3);
  const inlay::Body right = inlay::expression<score>("1");
  EXPECT_THAT(errorOf([&] { launch<scoreAll>.with(right)(values); }), HasSubstr("adjust"));
  EXPECT_THAT(
      errorOf([&] { launch<scoreAll>.with(right, inlay::body<adjust>("\n  value = typo;"))(values); }),
      AllOf(HasSubstr("adjust:2:11"), HasSubstr("typo")));
}

INLAY_ENTRY_POINT void markFewCells(int rows, int columns, Out out) {
  inlay::sync_block();
  parallel_for(rows, columns, [&](int row, int column) { out[row * columns + column] += 1; });
}

TEST(Threads, MayOutnumberTheCellsOfALoop) {
  for (const int rows : {0, 2}) {
    Ints out(3);
    launch<markFewCells>(inlay::Grid{2, 32}, rows, rows / 2, out);
    EXPECT_EQ(out, (Ints{rows / 2, rows / 2, 0}));
  }
}
