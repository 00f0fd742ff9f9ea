// Parallel loops, and kernels that fail.
#include <cassert>
#include <cstdint>
#include <limits>
#include <stdexcept>

#include "compare.hpp"

struct Visitor {
  Out visits;

  template <class Count>
  void visitAll(Count count) const {
    parallel_for(count, [&](Count i) { visits[i] += static_cast<int>(i) + 1; });
  }
};

void visitThroughCalls(int count, Out visits) { Visitor{visits}.visitAll(count); }

INLAY_ENTRY_POINT void visit(int count, Out visits) { visitThroughCalls(count, visits); }
INLAY_ENTRY_POINT void visitBytes(std::uint8_t count, Out visits) { Visitor{visits}.visitAll(count); }

TEST(ParallelFor, VisitsEachIndexOnceFromAnyCallDepth) {
  for (const int count : {1, 2, 31, 33, 1025, 100'003}) expectSameOutput<visit>(count + 2, count);
  expectSameOutput<visitBytes>(300, std::uint8_t{255});
}

TEST(ParallelFor, DoesNothingForZeroOrLess) {
  for (const int count : {0, -1, std::numeric_limits<int>::min()}) {
    Ints visits(4);
    launch<visit>(count, visits);
    EXPECT_EQ(visits, Ints(4)) << count;
  }
}

TEST(ParallelFor, IsRightForAnyGrid) {
  Ints ordinary(1000);
  visit(999, ordinary);
  for (const inlay::Grid& grid : {inlay::Grid{1, 1}, inlay::Grid{3, 7}, inlay::Grid{{8, 8}, {16, 16}}}) {
    Ints launched(1000);
    launch<visit>(grid, 999, launched);
    EXPECT_EQ(launched, ordinary);
  }
}

INLAY_ENTRY_POINT void triangle(int scale, Out out) {
  const int step = scale + 1;
  parallel_for(out.size(), [&](std::size_t row) {
    if (row % 3 == 0) return;
    int sum = 0;
    parallel_for(row, [&](std::size_t column) { sum += step * static_cast<int>(column); });
    out[row] = sum;
  });
}

TEST(ParallelFor, MayHaveAPrologueAnEarlyReturnAndASerialInnerLoop) { expectSameOutput<triangle>(100, 2); }

constexpr int kStrideBits = 28;

/// Counts the visits of every 2^28th index, and of the last few.
template <class Count>
INLAY_ENTRY_POINT void sample(Count count, Out strides, Out tail) {
  parallel_for(count, [&](Count i) {
    if (i % (Count{1} << kStrideBits) == 0) strides[i >> kStrideBits] += 1;
    if (count - i <= 4) tail[count - i - 1] += 1;
  });
}

// The ordinary call would take too long.
template <class Count>
void expectEachSampleOnce(Count count) {
  Ints strides(20);
  Ints tail(4);
  launch<sample<Count>>(count, strides, tail);
  Ints expected(((count - 1) >> kStrideBits) + 1, 1);
  expected.resize(strides.size());
  EXPECT_EQ(strides, expected);
  EXPECT_EQ(tail, Ints(4, 1));
}

TEST(ParallelFor, CountsBeyond32Bits) { expectEachSampleOnce((std::size_t{1} << 32) + 3); }
TEST(ParallelFor, CountsToTheLargestInt) { expectEachSampleOnce(std::numeric_limits<int>::max()); }
TEST(ParallelFor, CountsToTheLargestUnsigned) { expectEachSampleOnce(std::numeric_limits<unsigned>::max()); }

std::string placeOf(int line) { return "control_test.cpp:" + std::to_string(line) + ":"; }

constexpr int kThrowLine = __LINE__ + 2;
int halve(int x) {
  if (x % 2 != 0) throw std::invalid_argument("cannot halve " + std::to_string(x));
  return x / 2;
}

INLAY_ENTRY_POINT void halveAll(In in, Out out) {
  parallel_for(in.size(), [&](std::size_t i) { out[i] = halve(in[i]); });
}

TEST(Failures, AThrowInOneIterationNamesItsPlaceAndLeavesTheDeviceUsable) {
  Ints in(5000, 8);
  Ints out(in.size());
  in[4321] = 7;
  EXPECT_THAT(errorOf([&] { launch<halveAll>(in, out); }), HasSubstr(placeOf(kThrowLine)));
  in[4321] = 6;
  expectSameOutput<halveAll>(in.size(), in);
}

constexpr int kAssertLine = __LINE__ + 2;
INLAY_ENTRY_POINT int quotient(int a, int b) {
  assert(b != 0);
  return halve(a) / b;
}

TEST(Failures, EachSiteOfAKernelIsToldApart) {
  EXPECT_THAT(errorOf([] { launch<quotient>(8, 0); }),
              AllOf(HasSubstr(placeOf(kAssertLine)), HasSubstr("b != 0")));
  EXPECT_THAT(errorOf([] { launch<quotient>(7, 1); }), HasSubstr(placeOf(kThrowLine)));
  EXPECT_SAME_RESULT(quotient, 12, 3);
}

constexpr int kAtLine = __LINE__ + 1;
INLAY_ENTRY_POINT int element(const Ints& values, std::size_t index) { return values.at(index); }

TEST(Failures, AtNamesTheCallersLine) {
  const Ints values = {4, 5, 6};
  EXPECT_THAT(errorOf([&] { launch<element>(values, 3); }), HasSubstr(placeOf(kAtLine)));
  EXPECT_SAME_RESULT(element, values, 2);
}

int unmarked(int x) { return x; }

TEST(Failures, AFunctionThatIsNoEntryPointHasNoKernel) {
  EXPECT_THAT(errorOf([] { launch<unmarked>(1); }), HasSubstr("INLAY_ENTRY_POINT"));
}
