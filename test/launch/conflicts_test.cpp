// Iterations that may meet. The comment on each loop is what --explain must say of it; explain_test.py reads
// them.
#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <complex>
#include <cstdint>
#include <cstring>
#include <numeric>
#include <random>

#include "compare.hpp"

using std::size_t;
using testing::ContainsRegex;

// NOLINTBEGIN(*-seed, *-widening-*, *-min-max, *-number-conversion): the forms under test
namespace {

constexpr int kCount = 30'000;

Ints noise(size_t count, int limit) {
  std::minstd_rand random(7);
  Ints values(count);
  for (int& value : values) value = static_cast<int>(random() % limit);
  return values;
}

Ints permutation(size_t count) {
  Ints values(count);
  std::iota(values.begin(), values.end(), 0);
  std::ranges::shuffle(values, std::minstd_rand(3));
  return values;
}

/// Runs both on copies of `start`, which `run` gets after the function to call.
template <auto entry, class Data>
void expectSameChange(const Data& start, const auto& run) {
  Data ordinary = start;
  Data launched = start;
  run(entry, ordinary);
  run(launch<entry>, launched);
  EXPECT_TRUE(ordinary != start);
  EXPECT_TRUE(launched == ordinary);
}

}  // namespace

struct Matrix {
  int rows, columns, stride;
  Ints cells;
  int& operator()(int row, int column) { return cells[row * stride + column]; }
  bool operator==(const Matrix&) const = default;
};

struct Body {
  int position, speed;
  std::array<int, 3> forces;
  bool operator==(const Body&) const = default;
};

INLAY_ENTRY_POINT void usualForms(int k, int n, Out out) {
  parallel_for(n, [&](int i) { out[i + k] = i; });                                // proved
  parallel_for(n, [&](int i) { out[n - 1 - i] += i; });                           // proved
  parallel_for(n, [&](int i) { out[i] += out[n + i]; });                          // proved
  parallel_for(n, [&](int i) { out[2 * i + 1] = out[2 * i] ^ out[2 * i + 2]; });  // proved
  parallel_for(n, [&](int i) {                                                    // proved
    for (int j = 0; j < k; ++j) out[k * i + j] -= j;
  });
  parallel_for(n, [&](int column) {  // proved
    for (int row = 1; row < k; ++row) out[row * n + column] += out[(row - 1) * n + column];
  });
  parallel_for(n, [&](size_t i) {  // proved
    for (int& value : out.subspan(i * k, k)) value ^= 5;
  });
  parallel_for(n, [&](int i) { std::fill(&out[i * k] + 1, &out[i * k] + k - 1, i); });             // proved
  parallel_for(n * k, [&](int i) { out[i % k * n + i / k] += i; });                                // proved
  parallel_for(n - 2, k - 2, [&](int row, int column) { out[(row + 1) * k + column + 1] *= 3; });  // proved
  parallel_for(n / 2, k, [&](int row, int column) {                                                // proved
    for (int channel = 0; channel < 2; ++channel) out[(row * k + column) * 2 + channel] += channel;
  });
  parallel_for(n, [&](int chunk) {  // proved
    const int end = std::min(chunk * k + k, n);
    for (int j = chunk * k; j < end; ++j) out[j] = std::max(out[j], j);
  });
  parallel_for(n, [&](int i) {  // proved
    if (i % 7 == 3) out[0] = k;
  });
}

TEST(Proved, UsualForms) { expectSameOutput<usualForms>(5000, 5, 1000); }

INLAY_ENTRY_POINT void scale(Matrix& m) {
  parallel_for(m.rows, m.columns,
               [&](int row, int column) { m(row, column) = 3 * m(row, column) % 1009 + row; });  // proved
}

TEST(Proved, RowsRunInOrderIfTheirStrideIsTooShort) {
  for (const int stride : {120, 100, 99, 0})
    expectSameChange<scale>(Matrix{50, 100, stride, noise(6000, 9)},
                            [](const auto& run, Matrix& m) { run(m); });
}

INLAY_ENTRY_POINT void fromMiddle(size_t stride, size_t columns, Out out) {
  parallel_for(size_t{100}, columns, [&](size_t row, size_t column) {  // proved
    int& cell = out[10'000 + row * stride + column];
    cell = cell * 3 % 1009 + static_cast<int>(row);
  });
}

INLAY_ENTRY_POINT void everyFew(unsigned step, unsigned count, Out out) {
  parallel_for(count, [&](unsigned i) {  // proved
    if (const unsigned k = i * step; k < out.size()) out[k] = out[k] * 3 % 1009 + static_cast<int>(i);
  });
}

INLAY_ENTRY_POINT void narrowed(long step, Out out) {
  parallel_for(100'000, [&](int i) {  // proved
    int k = 0;
    k += i * step;  // NOLINT(*-narrowing-conversions)
    out[k] = i;
  });
}

INLAY_ENTRY_POINT void withinMargin(size_t width, size_t margin, int limit, In ends, Out out) {
  parallel_for(size_t{1000}, [&](size_t i) {  // proved
    for (size_t j = 0; j < std::min(width - margin, size_t{9}); ++j)
      out[width * i + j] += static_cast<int>(i) * out[width * i + j] % 7;
  });
  parallel_for(size_t{1000}, [&](size_t i) {                   // proved
    for (size_t j = 0; j < static_cast<size_t>(limit); ++j) {  // NOLINT(*-sign-comparison)
      if (ends[j] != 0) break;
      out[width * i + j] = static_cast<int>(i);
    }
  });
}

INLAY_ENTRY_POINT void allButLast(unsigned width, Out out) {
  parallel_for(100'000U, [&](unsigned i) {  // proved
    for (unsigned j = 0; j < width - 1 && j < 6; ++j)
      out[i * width + j] = out[i * width + j] / 2 + static_cast<int>(i);
  });
  parallel_for(1000U,
               [&](unsigned i) { out[i * width + i / 3 % (width - 1)] = static_cast<int>(i); });  // proved
}

INLAY_ENTRY_POINT void widened(unsigned width, Out out) {
  parallel_for(100'000U, [&](unsigned i) {  // proved
    const long inner = width - 1;
    for (long j = 0; j < inner && j < 6; ++j)
      out[long{i} * width + j] = out[long{i} * width + j] / 2 + static_cast<int>(i);
  });
  parallel_for(1000, [&](int i) { out[8 + (i - 4) / 2 * 2 + ((i - 4) & 1)] += 1; });  // atomic
}

INLAY_ENTRY_POINT void lowHalves(Out out) {
  parallel_for(1U << 18, [&](unsigned i) { ++out[(i << 20) >> 20]; });  // atomic
}

TEST(Proved, IndicesThatWrapAreNotTakenToBeApart) {
  const Ints start = noise(kCount, 1000);
  testing::internal::CaptureStderr();
  expectSameChange<fromMiddle>(start, [](const auto& run, Ints& v) { run(size_t{100}, size_t{100}, v); });
  expectSameChange<everyFew>(start, [](const auto& run, Ints& v) { run(3U, 100'000U, v); });
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
  testing::internal::CaptureStderr();
  expectSameChange<fromMiddle>(start, [](const auto& run, Ints& v) { run(0 - size_t{5}, size_t{100}, v); });
  expectSameChange<everyFew>(start, [](const auto& run, Ints& v) { run(1U << 30, 100'000U, v); });
  EXPECT_THAT(testing::internal::GetCapturedStderr(), ContainsRegex("may wrap.*stride(.|\n)*may wrap.*step"));
  expectSameChange<narrowed>(start, [](const auto& run, Ints& v) { run(1L << 32, v); });
  const Ints ends = {0, 0, 0, 0, 0, 0, 0, 1};
  expectSameChange<withinMargin>(start,
                                 [&](const auto& run, Ints& v) { run(size_t{4}, size_t{5}, 0, ends, v); });
  expectSameChange<withinMargin>(start,
                                 [&](const auto& run, Ints& v) { run(size_t{4}, size_t{1}, -1, ends, v); });
  expectSameChange<allButLast>(start, [](const auto& run, Ints& v) { run(0U, v); });
  expectSameChange<widened>(start, [](const auto& run, Ints& v) { run(0U, v); });
  expectSameChange<lowHalves>(start, [](const auto& run, Ints& v) { run(v); });
}

INLAY_ENTRY_POINT void walkRows(int k, int n, Out out) {
  parallel_for(n, [&](int i) {  // proved
    const auto row = out.begin() + i * k;
    *row = std::accumulate(row, row + k, i);
  });
  parallel_for(n, [&](int i) {  // proved
    int* last = &out[3 * i + 2];
    *last-- += i;
    *--last -= i;
  });
}

TEST(Proved, PointersThatStayInTheirRow) { expectSameOutput<walkRows>(5000, 5, 1000); }

INLAY_ENTRY_POINT void movingSum(Out values) {
  parallel_for(values.size() - 2, [&](int i) {  // checked
    values[i] = std::accumulate(values.begin() + i, values.begin() + i + 3, 1);
  });
}

INLAY_ENTRY_POINT void pastTheEnd(int form, In lengths, Out out) {
  parallel_for(form == 0 ? 1000 : 0, [&](int i) {  // checked
    for (int j = 0; j != 3; j += 2) {
      if (j >= lengths[i]) break;
      out[4 * i + j] = i;
    }
  });
  parallel_for(form == 1 ? 1000U : 0U, [&](unsigned i) {  // checked
    const unsigned k = lengths[0];
    for (unsigned j = k; j != ~0U; --j) out[k * i + j] = static_cast<int>(i);
  });
}

TEST(Checked, LoopsThatEndOnInequality) {
  Ints out(10'000);
  for (const int form : {0, 1})
    EXPECT_THAT(errorOf([&] { launch<pastTheEnd>(form, Ints(1000, 6), out); }), HasSubstr("conflict"));
}

TEST(Checked, PointersThatLeaveTheirElement) {
  Ints values = noise(kCount, 9);
  EXPECT_THAT(errorOf([&] { launch<movingSum>(values); }), HasSubstr("conflict"));
}

INLAY_ENTRY_POINT void smooth(In in, Out out) {
  parallel_for(out.size() - 2, [&](size_t i) { out[i + 1] = (in[i] + in[i + 2]) / 2; });  // proved
}

INLAY_ENTRY_POINT void twice(In in, Out out) {
  parallel_for(out.size(), [&](size_t i) { out[i] = 2 * in[i] % 1009 + 1; });  // proved
}

TEST(Proved, ArraysThatOverlapRunInOrder) {
  expectSameChange<smooth>(noise(kCount, 1000), [](const auto& run, Ints& v) { run(v, v); });
  testing::internal::CaptureStderr();
  expectSameChange<twice>(noise(kCount, 1000), [](const auto& run, Ints& v) { run(v, v); });
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
  testing::internal::CaptureStderr();
  expectSameChange<twice>(noise(kCount, 1000), [](const auto& run, Ints& v) { run(v, Out(v).subspan(1)); });
  EXPECT_THAT(testing::internal::GetCapturedStderr(), HasSubstr("'twice.in' overlaps 'twice.out'"));
}

INLAY_ENTRY_POINT int alternate(int steps, Out a, Out b) {
  Out now = a;
  Out next = b;
  for (int step = 0; step < steps; ++step) {
    parallel_for(a.size() - 1, [&](size_t i) { next[i] = (now[i] + now[i + 1]) % 100; });  // proved
    std::swap(now, next);
  }
  for (int step = 0; step < steps; ++step) {
    const In from = step % 2 == 0 ? a : b;
    const Out to = step % 2 == 0 ? b : a;
    parallel_for(a.size() - 1, [&](size_t i) { to[i + 1] = from[i] + 1; });  // proved
  }
  return inlay::parallel_reduce(a.size(), 0, [&](size_t i) { return a[i] /= 2; }, std::plus<>());  // proved
}

TEST(Proved, ArraysThatChangePlaces) {
  for (const size_t second : {1000, 0}) {
    Ints ordinary = noise(2000, 100);
    Ints launched = ordinary;
    EXPECT_EQ(launch<alternate>(3, Out(launched).first(1000), Out(launched).subspan(second, 1000)),
              alternate(3, Out(ordinary).first(1000), Out(ordinary).subspan(second, 1000)));
    EXPECT_EQ(launched, ordinary);
  }
}

INLAY_ENTRY_POINT void attract(const std::vector<Body*>& bodies) {
  parallel_for(bodies.size(), [&](size_t i) {  // proved
    for (const Body* other : bodies) bodies[i]->forces[i % 3] += other->position;
    bodies[i]->speed = 2 * bodies[i]->speed + 1;
  });
}

TEST(Proved, AListRunsInOrderIfAnObjectComesTwice) {
  for (const size_t objects : {300, 7}) {
    expectSameChange<attract>(std::vector<Body>(objects, {1, 0, {}}),
                              [&](const auto& run, std::vector<Body>& bodies) {
                                std::vector<Body*> list;
                                for (size_t i = 0; i < std::min<size_t>(300, 4 * objects); ++i)
                                  list.push_back(&bodies[i % objects]);
                                run(list);
                              });
  }
}

struct Tally {
  long count;
  double sum;
  float least, greatest;
  unsigned bits;
  std::uint8_t small;
  bool any;
  bool operator==(const Tally&) const = default;
};

INLAY_ENTRY_POINT void tally(In values, std::span<Tally> bins) {
  parallel_for(values.size(), [&](size_t i) {  // atomic
    Tally& bin = bins[values[i] % bins.size()];
    const auto value = static_cast<float>(values[i]);
    --bin.count;
    bin.sum = value + bin.sum;
    bin.least = std::min(bin.least, value);
    if (value > bin.greatest) bin.greatest = value;
    bin.bits ^= static_cast<unsigned>(i);
    bin.small += 3;
    bin.any |= values[i] == 5;
  });
}

INLAY_ENTRY_POINT void histogram(In values, Out bins) {
  parallel_for(values.size(), [&](size_t i) { bins[values[i] % bins.size()] += 1; });  // atomic
}

TEST(Atomic, UpdatesOfEachKindAndOfArraysOfAnySize) {
  const Ints values = noise(kCount, 100'000);
  for (const size_t bins : {1, 7, 300, 20'000}) {
    expectSameChange<tally>(std::vector<Tally>(bins, {0, 0.5, 1e9F, -1, 0, 0, false}),
                            [&](const auto& run, std::vector<Tally>& all) { run(values, all); });
    expectSameOutput<histogram>(bins, values);
  }
  expectSameChange<histogram>(noise(50, 50), [](const auto& run, Ints& v) { run(v, v); });
}

INLAY_ENTRY_POINT void countInTurns(In values, Out one, Out other) {
  for (int step = 0; step < 3; ++step) {
    parallel_for(values.size(), [&](size_t i) { one[values[i]] += step + 1; });  // atomic
    std::swap(one, other);
  }
}

INLAY_ENTRY_POINT void updateEither(In values, Out one, Out other) {
  parallel_for(values.size(), [&](size_t i) {  // checked
    (i % 2 == 0 ? one : other)[values[i]] += 1;
    one[values[i]] *= 3;
  });
}

TEST(Atomic, APointerMayLeadToEitherOfTwoArrays) {
  using Two = std::array<Ints, 2>;
  const Two start = {Ints(kCount, 1), Ints(kCount, 2)};
  expectSameChange<countInTurns>(start, [](const auto& run, Two& v) { run(noise(kCount, 7), v[0], v[1]); });
  expectSameChange<updateEither>(start,
                                 [](const auto& run, Two& v) { run(permutation(kCount), v[0], v[1]); });
}

INLAY_ENTRY_POINT void otherSpellings(In values, Out out, std::complex<double>& phase) {
  parallel_for(values.size(), [&](size_t i) {  // atomic
    out[0] = out[0] + values[i] - 1 + values[0];
    out[1] = std::min(out[1], 5 - values[i]);
    if (i % 2 == 0 && values[i] > out[2]) out[2] = values[i];
    phase += std::complex<double>(values[i], 1);
  });
}

TEST(Atomic, EachElementMayHaveItsOwnKindAndSpelling) {
  expectSameChange<otherSpellings>(
      std::pair(Ints(3), std::complex<double>()),
      [](const auto& run, auto& both) { run(noise(kCount, 1000), both.first, both.second); });
}

INLAY_ENTRY_POINT void intoLocals(In values, Out out) {
  for (int round = 0; round < 2; ++round) {
    int sum = round;
    bool isFound = false;
    std::array<int, 4> bins = {};
    parallel_for(values.size(), [&](size_t i) {  // atomic and proved
      sum += values[i];
      ++bins[values[i] % 4];
      if (values[i] == 3 + 1000 * round) isFound = true;
    });
    int order[8];
    parallel_for(8, [&](int i) { order[i * 3 % 8] = i + sum; });  // checked
    out[round] = order[1] + bins[2] + (isFound ? 1'000'000'000 : 0);
  }
}

INLAY_ENTRY_POINT int compact(In values, Out out) {
  int count = 0;
  parallel_for(values.size(), [&](size_t i) {  // checked
    if (values[i] > 500) out[count++] = values[i];
  });
  return count;
}

TEST(Atomic, LocalsRoundTheLoopAreSharedLikeTheHostsMemory) {
  expectSameOutput<intoLocals>(2, noise(kCount, 1000));
  Ints out(kCount);
  EXPECT_THAT(errorOf([&] { launch<compact>(noise(kCount, 1000), out); }),
              ContainsRegex("conflicts_test.cpp:[0-9]+: iterations .* over 'count': .* both use"));
}

INLAY_ENTRY_POINT void extremes(std::span<const float> values, std::span<float> skipping,
                                std::span<float> taking) {
  parallel_for(values.size(), [&](size_t i) {  // atomic
    skipping[0] = std::fmax(skipping[0], values[i]);
    taking[0] = std::max(values[i], taking[0]);
  });
}

TEST(Atomic, ANanThatWouldMakeTheOrderMatterIsAnError) {
  std::vector<float> values = {1, 5, 2};
  std::vector<float> skipping = {NAN};
  std::vector<float> taking = {NAN};
  launch<extremes>(values, skipping, taking);
  EXPECT_EQ(skipping[0], 5);
  EXPECT_EQ(taking[0], 5);
  values[1] = NAN;
  EXPECT_THAT(errorOf([&] { launch<extremes>(values, skipping, taking); }),
              ContainsRegex("conflicts_test.cpp:[0-9]+: a NaN"));
}

INLAY_ENTRY_POINT void zeros(In signs, std::span<float> found) {
  parallel_for(signs.size(), [&](size_t i) {  // atomic
    const float value = signs[i] > 1 ? -1.0F : signs[i] == 1 ? -0.0F : 0.0F;
    float* five = &found[i % 101 * 5];
    five[0] = std::max(five[0], value);
    five[1] = std::max(value, five[1]);
    if (value >= five[2]) five[2] = value;
    five[3] = five[3] >= value ? five[3] : value;
    if (signs[i] == 0 && value > five[4]) five[4] = value;
    if (i < 9000 && value >= five[4]) five[4] = value;
  });
}

INLAY_ENTRY_POINT double leastZero(In signs, int rounds) {
  double least = 1;
  for (int round = 0; round < rounds; ++round) {
    least = 1;
    parallel_for(signs.size(), [&](size_t i) {  // atomic
      if (signs[i] < 2) least = std::min(least, (signs[i] + round) % 2 == 0 ? 0.0 : -0.0);
    });
  }
  return least;
}

TEST(Atomic, TheOrderOfIterationsDecidesTheSignOfAZero) {
  const Ints signs = noise(kCount, 50);
  std::vector<float> ordinary(505);
  for (size_t i = 0; i < ordinary.size(); ++i) ordinary[i] = std::array{-2.0F, 0.0F, -0.0F, 1.0F}[i % 4];
  std::vector<float> launched = ordinary;
  zeros(signs, ordinary);
  launch<zeros>(signs, launched);
  for (size_t i = 0; i < ordinary.size(); ++i)
    EXPECT_EQ(std::bit_cast<unsigned>(launched[i]), std::bit_cast<unsigned>(ordinary[i])) << i;
  for (const int rounds : {1, 2, 3})
    EXPECT_EQ(std::signbit(launch<leastZero>(signs, rounds)), std::signbit(leastZero(signs, rounds)));
}

INLAY_ENTRY_POINT void addTiny(std::span<float> sums, float tiny) {
  parallel_for(1000, [&](int i) { sums[i % 2] += tiny; });              // atomic
  parallel_for(1000, [&](int) { inlay::atomic_add(&sums[2], tiny); });  // proved
}

TEST(Atomic, SubnormalFloatsAddUp) {
  expectSameChange<addTiny>(std::vector<float>(3),
                            [](const auto& run, std::vector<float>& sums) { run(sums, 1e-44F); });
}

INLAY_ENTRY_POINT void scatter(In to, In values, Out out) {
  parallel_for(to.size(), [&](size_t i) { out[to[i]] = values[i]; });  // checked
}

INLAY_ENTRY_POINT void scatterUnchecked(In to, Out out) {
  parallel_for(inlay::independent, to.size(),
               [&](size_t i) { out[to[i]] = static_cast<int>(i); });  // declared
}

void vouchedFor(In to, Out out) {
  const auto half = [&](size_t first) {
    parallel_for(to.size() / 2, [&](size_t i) { out[to[first + i]] = static_cast<int>(i); });  // declared
  };
  half(0);
}
INLAY_ENTRY_POINT void scatterConfigured(In to, Out out) { vouchedFor(to, out); }

TEST(Checked, APermutationRuns) {
  expectSameOutput<scatter>(kCount, permutation(kCount), noise(kCount, 1000));
  expectSameOutput<scatterUnchecked>(kCount, permutation(kCount));
  expectSameOutput<scatterConfigured>(kCount, permutation(kCount));
}

TEST(Checked, StoresOfOneValueDoNotConflict) {
  const Ints to = noise(kCount, 10);
  expectSameOutput<scatter>(10, to, to);
}

INLAY_ENTRY_POINT void scatterAndCount(In to, Out out) {
  parallel_for(to.size(), [&](size_t i) {  // checked
    out[to[i]] = to[i] + 1;
    out[out.size() - 1 - i] += 2;
  });
}

INLAY_ENTRY_POINT void scatterAndScale(In to, Out out, In from, Out scaled) {
  parallel_for(to.size(), [&](size_t i) {  // checked and proved
    out[to[i]] = to[i] + 1;
    scaled[i] = 3 * from[i];
  });
}

TEST(Checked, NoEffectHappensTwice) {
  const Ints to = noise(kCount, 10);
  expectSameOutput<scatterAndCount>(kCount + 10, to);
  Ints out(10);
  expectSameChange<scatterAndScale>(to, [&](const auto& run, Ints& v) { run(to, out, v, v); });
}

struct Flush {
  int& target;
  int sum = 0;
  ~Flush() { target = target / 2 + sum; }
};

INLAY_ENTRY_POINT void flushed(In to, Out out) {
  parallel_for(to.size(), [&](size_t i) { const Flush flush{out[to[i]], static_cast<int>(i)}; });
}

TEST(Checked, WhatADestructorSharesRunsInOrder) { expectSameOutput<flushed>(10, noise(kCount, 10)); }

TEST(Checked, AConflictNamesTheLineTheElementAndTheIterations) {
  Ints to = permutation(kCount);
  to[20'000] = to[11];
  Ints out(kCount, -1);
  EXPECT_THAT(
      errorOf([&] { launch<scatter>(to, permutation(kCount), out); }),
      ContainsRegex(
          "^conflicts_test.cpp:[0-9]+: iterations of the parallel_for conflict: 11 and 20000 both use "
          "'scatter.out\\[" +
          std::to_string(to[11]) + "\\]'"));
  expectSameOutput<scatter>(kCount, permutation(kCount), noise(kCount, 1000));
}

INLAY_ENTRY_POINT void sweep(int size, int steps, int colours, Out cells) {
  for (int step = 0; step < steps; ++step) {
    parallel_for(size - 2, size - 2, [&](int row, int column) {  // checked
      const int i = (row + 1) * size + column + 1;
      if ((row + column) % colours != step % colours) return;
      cells[i] = (cells[i - 1] + cells[i + 1] + cells[i - size] + cells[i + size]) / 4 + 1;
    });
  }
}

TEST(Checked, ARedBlackSweepRunsAndOneOfOneColourDoesNot) {
  expectSameChange<sweep>(noise(10'000, 1000), [](const auto& run, Ints& cells) { run(100, 6, 2, cells); });
  Ints cells = noise(10'000, 1000);
  EXPECT_THAT(
      errorOf([&] { launch<sweep>(100, 1, 1, cells); }),
      ContainsRegex("conflict: \\([0-9]+, [0-9]+\\) and \\([0-9]+, [0-9]+\\) both use 'sweep.cells\\["));
}

INLAY_ENTRY_POINT void prefix(Out values) {
  parallel_for(values.size(), [&](size_t i) {  // checked
    if (i > 0) values[i] = values[i] + values[i - 1];
  });
}

TEST(Checked, APrefixSumNamesNeighbours) {
  Ints values(kCount, 1);
  int first = 0;
  int second = 0;
  const std::string error = errorOf([&] { launch<prefix>(values); });
  ASSERT_EQ(
      std::sscanf(error.substr(error.find("conflict:")).c_str(), "conflict: %d and %d", &first, &second),
      2);  // NOLINT
  EXPECT_EQ(second, first + 1);
}

struct Flags {
  unsigned low : 3, high : 5;
  bool operator==(const Flags&) const = default;
};

INLAY_ENTRY_POINT int everyKindOfAccess(In to, std::span<Body> bodies, std::span<Flags> flags, Out out) {
  parallel_for(to.size(), [&](size_t i) {  // checked
    Body& body = bodies[to[i]];
    body = {body.speed, static_cast<int>(i), {1, 2, 3}};
    std::swap(body.forces[0], body.forces[2]);
    std::memcpy(&out[to[i]], &body.forces[1], sizeof(int));
    std::frexp(static_cast<double>(i), &body.forces[1]);
    body.speed = std::max(body.speed, body.forces[0]);
    flags[to[i]].high = i % 32;
  });
  return inlay::parallel_reduce(
      to.size(), 0, [&](size_t i) { return out[to[i]] *= 3; }, std::plus<>());  // checked
}

TEST(Checked, EveryKindOfAccess) {
  using Data = std::tuple<std::vector<Body>, std::vector<Flags>, Ints, int>;
  const Data start = {std::vector<Body>(1000, {1, 2, {}}), std::vector<Flags>(1000), Ints(1000), 0};
  Ints to = permutation(1000);
  const auto apply = [&](const auto& run, Data& data) {
    auto& [bodies, flags, out, sum] = data;
    sum = run(to, bodies, flags, out);
  };
  expectSameChange<everyKindOfAccess>(start, apply);
  to[999] = to[0];
  Data data = start;
  EXPECT_THAT(errorOf([&] { apply(launch<everyKindOfAccess>, data); }), HasSubstr("conflict: 0 and 999"));
}

INLAY_ENTRY_POINT void countOwn(Out values) {
  parallel_for(values.size(), [&](size_t i) {  // proved
    int bins[4] = {};
    inlay::atomic_add(&bins[values[i] & 3], 1);
    inlay::atomic_max(i % 2 == 0 ? &bins[1] : &values[i], 2);
    values[i] += bins[1];
  });
}

TEST(Atomic, OnAThreadsOwnVariable) {
  expectSameChange<countOwn>(noise(1000, 8), [](const auto& run, Ints& values) { run(values); });
}
// NOLINTEND(*-seed, *-widening-*, *-min-max, *-number-conversion)
