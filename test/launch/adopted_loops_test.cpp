// Loops that are parallel by OpenMP's word or by an execution policy's. It is built with and without
// -fopenmp.
#include <alloca.h>

#include <algorithm>
#include <cmath>
#include <execution>
#include <numeric>
#include <ranges>

#include "compare.hpp"

using std::size_t;

// NOLINTBEGIN(modernize-loop-convert,modernize-use-ranges,readability-use-std-min-max): the forms are the
// point
namespace {

Ints counting(int count) {
  Ints values(count);
  for (int i = 0; i < count; ++i) values[i] = i * 7 % 23 - 5;
  return values;
}

}  // namespace

INLAY_ENTRY_POINT void forms(int from, int to, int by, Out out) {
#pragma omp parallel for
  for (int i = from; i < to; ++i) out[i + 20] = i;
#pragma omp parallel for schedule(dynamic, 4)
  for (long i = to; i >= from; i -= by) out[i + 20] += 100;
#pragma omp parallel for simd
  for (int i = from; to >= i; i = i + by) out[i + 20] *= 3;
#pragma omp parallel for
  for (unsigned i = 40; i != 3; --i) out[i] -= 1;
#pragma omp parallel for
  for (int i = to; i > from; i += -by) out[i + 20] ^= 64;
#pragma omp parallel for num_threads(3)
  for (int* place = out.data() + 2; place < out.data() + 30; place += 3) *place += 5;
#pragma omp parallel for
  for (auto place = out.begin(); place != out.end(); ++place) *place += 1;
#pragma omp parallel for
  for (auto place = out.rbegin(); place != out.rend(); ++place)
    *place += static_cast<int>(place - out.rbegin());
#pragma omp parallel for
  for (auto place = out.rend() - 2; place >= out.rbegin() + 9; place -= 3) *place += 7;
#pragma omp parallel for
  for (int& value : out) value *= 2;
#pragma omp parallel for
  for (short i = 2; i <= 9; i += 2) {
    if (i == 4) continue;
    out[i] = -i;
  }
}

TEST(OpenMp, AnyCanonicalLoop) {
  for (const auto& [from, to, by] : {std::tuple(-7, 31, 3), {0, 0, 1}, {5, 2, 2}, {-20, 20, 40}})
    expectSameOutput<forms>(60, from, to, by);
}

INLAY_ENTRY_POINT void nests(int rows, int columns, Out out) {
#pragma omp parallel for collapse(2)
  for (int r = 0; r < rows; ++r)
    for (int c = 1; c < columns; c += 2) out[r * columns + c] = r - c;
#pragma omp parallel for collapse(3)
  for (int r = 0; r < rows; ++r) {
    for (int c = 0; c < columns; ++c) {
      for (long k = 2; k > 0; --k) out[(k * rows + r) * columns + c] += r * c + static_cast<int>(k);
    }
  }
  int row = 0;
  int column = 0;
#pragma omp parallel for collapse(2)
  for (row = 0; row < rows; ++row)
    for (column = 0; column < row; ++column) out[row * rows + column] -= 9;
  out[299] = 1;
}

TEST(OpenMp, CollapsedLoops) {
  for (const auto& [rows, columns] : {std::pair(7, 9), {-2, -3}, {1, 0}})
    expectSameOutput<nests>(300, rows, columns);
}

struct Statistics {
  INLAY_ENTRY_POINT double measure(In values) {
    long product = 1;
    int least = 3;
    unsigned mask = 0;
    bool all = true;
    double most = -100;
#pragma omp parallel for reduction(+ : total) reduction(* : product) reduction(min : least) \
    reduction(| : mask) reduction(&& : all) reduction(max : most)
    for (size_t i = 0; i < values.size(); ++i) {
      total += values[i];
      if (values[i] == 0) continue;
      if (i < 12) product *= values[i];
      least = std::min(least, values[i]);
      mask |= 1U << (values[i] + 5);
      all = all && values[i] < 50;
      if (values[i] > most) most = values[i];
    }
    return static_cast<double>(product + least + mask + static_cast<int>(all)) + most;
  }

  long total = 11;
};

TEST(OpenMp, Reductions) {
  for (const int count : {0, 5, 70000}) {
    Statistics ordinary;
    Statistics launched;
    EXPECT_EQ(launch<&Statistics::measure>(launched, counting(count)), ordinary.measure(counting(count)));
    EXPECT_EQ(launched.total, ordinary.total);
  }
}

INLAY_ENTRY_POINT void sharing(In values, Out out) {
  int bins[4] = {};
  int count = 0;
  int best = 0;
#pragma omp parallel for reduction(+ : bins[ : 4], count)
  for (size_t i = 0; i < values.size(); ++i) {
    ++bins[values[i] & 3];
    ++count;
  }
#pragma omp parallel for
  for (size_t i = 0; i < values.size(); ++i) {
#pragma omp atomic
    out[5] += values[i];
#pragma omp critical
    best = std::max(best, values[i]);
  }
  std::copy_n(bins, 4, out.begin());
  out[4] = count + best;
}

TEST(OpenMp, SharedUpdates) { expectSameOutput<sharing>(6, counting(5000)); }

INLAY_ENTRY_POINT void privates(int count, Out out) {
  int i = 0;
  int k = 0;
  int sum = 0;
  int last = -1;
  int offset = 4;
  int row[3] = {1, 2, 3};
  Ints terms(2, 6);
#pragma omp parallel for private(k, sum) firstprivate(offset, row, terms) lastprivate(i, last)
  for (i = 0; i < count; i += 2) {
    sum = offset;
    row[0] = i;
    terms[1] = i;
    for (k = 0; k < 3; ++k) sum += row[k] + terms[k % 2];
    last = sum;
    if (i % 3 == 0) continue;
    out[i] = sum;
  }
  out[1] = i;
  out[3] = last;
}

TEST(OpenMp, PrivateVariables) { expectSameOutput<privates>(900, 899); }

INLAY_ENTRY_POINT void lastOfNest(int rows, Out out) {
  int row = -7;
  int column = -8;
#pragma omp parallel for collapse(2) lastprivate(row, column)
  for (row = 0; row < rows; ++row) {
    for (column = 0; column < 9; ++column) out[2 + row * 9 + column] = row;
  }
  out[0] = row;
  out[1] = column;
}

TEST(OpenMp, CountersAfterANest) {
  expectSameOutput<lastOfNest>(40, 3);
#ifndef _OPENMP  // which leaves them unspecified if there is no iteration
  expectSameOutput<lastOfNest>(40, 0);
#endif
}

INLAY_ENTRY_POINT int team(int width, Out out) {
  int total = 1;
  Ints halves(out.size());
#pragma omp parallel reduction(+ : total)
  {
    Ints window(width);
    int middle = 0;
    const int twice = 2 * width;
#pragma omp for nowait
    for (size_t i = 0; i < out.size(); ++i) {
      std::iota(window.begin(), window.end(), static_cast<int>(i));
      middle = window[width / 2];
      halves[i] = middle + twice;
    }
#pragma omp barrier
#pragma omp for
    for (size_t i = 0; i < out.size(); ++i) total += out[i] = halves[out.size() - 1 - i];
  }
  return total;
}

TEST(OpenMp, LoopsInsideATeam) {
  Ints ordinary(700);
  Ints launched(700);
  EXPECT_EQ(launch<team>(5, launched), team(5, ordinary));
  EXPECT_EQ(launched, ordinary);
}

// NOLINTNEXTLINE(misc-no-recursion)
void halve(Out part) {
  if (part.empty()) return;
#pragma omp parallel for
  for (size_t i = 0; i < part.size(); ++i) ++part[i];
  halve(part.first(part.size() / 2));
}

INLAY_ENTRY_POINT void inOrder([[maybe_unused]] int isApart, Out out) {
  halve(out);
#pragma omp parallel for if (isApart)
  for (size_t i = 1; i < out.size(); ++i) out[i] += out[i * 7 % i];
  int state = 1;
#pragma omp parallel for firstprivate(state) num_threads(1)
  for (size_t i = 0; i < out.size(); ++i) out[i] += state = state * 5 % 17;
}

void addTo(int& sum, int value) { sum += value; }

// OpenMP does not check that these are reductions, and a team's result would depend on its size.
INLAY_ENTRY_POINT void oddReductions(In values, int most, Out out) {
  int place = -1;
  int changed = 3;
  int truncated = 1000;
  int code = 7;
  int least = 100;
  int greatest = -100;
#pragma omp parallel for reduction(max : most) num_threads(1)
  for (size_t i = 0; i < values.size(); ++i) {
    if (values[i] > most) {
      most = values[i];
      place = static_cast<int>(i);
    }
  }
#ifndef _OPENMP
  int running = 5;
#pragma omp parallel for reduction(+ : changed, running, truncated) reduction(|| : code)
  for (size_t i = 0; i < values.size(); ++i) {
    if (values[i] > 2) changed = 1;
    out[i + 7] = running += values[i];
    truncated = static_cast<int>(truncated - values[i] * 0.25);
    if (values[i] > 1000) code = 1;
  }
#pragma omp parallel for reduction(min : least) reduction(max : greatest)
  for (size_t i = 0; i < 2; ++i) {
    if (values[i] < least) {
      least = values[i];
    } else if (values[i] > greatest) {
      greatest = values[i];
    }
  }
#endif
  int passed = 9;
  bool isFound = false;
#pragma omp parallel for reduction(+ : passed) reduction(|| : isFound)
  for (size_t i = 0; i < values.size(); ++i) {
    addTo(passed, values[i]);
    if (values[i] == 4) isFound = true;
  }
  out[0] = most, out[1] = place, out[2] = changed, out[3] = truncated, out[4] = code;
  out[5] = least * 100 + greatest, out[6] = passed * 2 + static_cast<int>(isFound);
}

TEST(OpenMp, ReductionsThatAreMoreThanUpdates) { expectSameOutput<oddReductions>(507, counting(500), -9); }

TEST(OpenMp, WhatCannotRunInParallelRunsInOrder) { expectSameOutput<inOrder>(500, 0); }

INLAY_ENTRY_POINT long algorithms(In values, Out out) {
  using std::execution::par;
  const auto half = static_cast<long>(values.size());
  std::fill(par, out.begin(), out.end(), 2);
  const auto middle = std::copy(std::execution::par_unseq, values.begin(), values.end(), out.begin());
  std::transform(par, values.begin(), values.end(), middle, [](int x) { return x * x; });
  std::transform(par, values.begin(), values.end(), middle, middle, std::minus<>());
  std::for_each(par, out.begin(), middle, [&](int& x) { x += static_cast<int>(half); });
  *std::for_each_n(par, out.data(), half / 2, [](int& x) { x = -x; }) += 1;
  const auto indices = std::views::iota(0, static_cast<int>(half));
  std::for_each(par, indices.begin(), indices.end(), [&](int i) { out[i] ^= i; });
  return std::reduce(par, values.begin(), values.end()) + std::reduce(par, out.begin(), out.end(), 5L) +
         std::reduce(par, out.begin(), out.end(), -9, [](int a, int b) { return std::max(a, b); }) +
         std::transform_reduce(par, values.begin(), values.end(), out.begin(), 0L) +
         std::transform_reduce(par, values.begin(), values.end(), out.begin(), 0L, std::plus<>(),
                               std::bit_and<>()) +
         std::transform_reduce(par, out.begin(), out.end(), 0L, std::bit_xor<>(),
                               [](int x) { return 3L * x; }) +
         std::count_if(par, out.begin(), out.end(), [](int x) { return x % 3 == 0; }) +
         std::reduce(std::execution::seq, values.begin(), values.end(), 1);
}

TEST(Policies, Algorithms) {
  for (const int count : {0, 3, 4000}) {
    Ints ordinary(2 * count + 1);
    Ints launched(2 * count + 1);
    EXPECT_EQ(launch<algorithms>(counting(count), launched), algorithms(counting(count), ordinary));
    EXPECT_EQ(launched, ordinary);
  }
}
INLAY_ENTRY_POINT void onTheStack(int length, Out out) {
#pragma omp parallel for
  for (size_t i = 0; i < out.size(); ++i) {
    auto* row = static_cast<int*>(alloca(length * sizeof(int)));
    std::iota(row, row + length, static_cast<int>(i));
    out[i] = row[length - 1];
  }
}

TEST(OpenMp, AnIterationHasItsOwnAlloca) { expectSameOutput<onTheStack>(2000, 5); }

// NOLINTEND(modernize-loop-convert,modernize-use-ranges,readability-use-std-min-max)
