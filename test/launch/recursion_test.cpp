// Recursion with a limit whose frames are more than a GPU reserves.
#include <array>

#include "compare.hpp"

constexpr int kRecursionLimit = 3000;

// Real calls to that depth need more stack than a GPU has.
#ifndef KEEPS_CALLS
using Row = std::array<int, 64>;

/// Each level lends its row to the next, so the row lives in a frame.
int lend(int levels, const Row& above) {
  if (levels == 0) return above[5];
  Row row;
  for (int i = 0; i < 64; ++i) row[i] = (above[(i + levels) % 64] + i) % 1000;
  return (lend(levels - 1, row) + row[levels % 64]) % 10007;
}

INLAY_ENTRY_POINT void lendRows(int levels, Out out) {
  parallel_for(out.size(), [&](std::size_t i) { out[i] = lend(levels, Row{static_cast<int>(i)}); });
}

TEST(LargeFrames, FitUpToTheLimitOnTheCpuAndSayHowManyFitOnAGpu) {
  expectSameOutput<lendRows>(300, 50);
  Ints out(300);
  const std::string error = errorOf([] { expectSameOutput<lendRows>(300, kRecursionLimit - 1); });
  // The stand-in for CUDA's driver has a GPU's name and the CPU's room.
  if (inlay::deviceName() == "cpu" || error == "(no error)") {
    EXPECT_EQ(error, "(no error)");
    EXPECT_THAT(errorOf([&] { launch<lendRows>(kRecursionLimit, out); }), HasSubstr("recursion_limit"));
  } else {
    EXPECT_THAT(error,
                AllOf(HasSubstr("'lend' recurses too deeply for a GPU"), HasSubstr("recursion_test.cpp:")));
  }
  expectSameOutput<lendRows>(300, 50);
}
#endif

struct Tally {
  int count;
};

/// Its last call takes one parameter both ways, which a host compiler must not make a jump.
int tally(Tally& shared, Tally own, int levels) {
  shared.count += levels;
  if (levels == 0) return shared.count;
  const int first = tally(own, own, levels - 1);
  return first + tally(own, own, levels - 1);
}

INLAY_ENTRY_POINT int tallyFrom(int levels) {
  Tally start = {0};
  return tally(start, start, levels);
}

TEST(Parameters, CanBeLentAndCopiedInOneCall) { EXPECT_SAME_RESULT(tallyFrom, 3); }

struct Chain {
  explicit Chain(int length) : sum(length == 0 ? 1 : Chain(length - 1).sum + length) {}
  Chain(const Chain& other) : sum(other.sum + 1) {}
  int sum;
};

INLAY_ENTRY_POINT int construct(int length) { return Chain(length).sum; }

TEST(Constructors, CountTheirDepth) {
  EXPECT_SAME_RESULT(construct, 40);
  EXPECT_THAT(errorOf([] { launch<construct>(kRecursionLimit); }),
              AllOf(HasSubstr("Chain"), HasSubstr("recursion_limit")));
}

/// Adds the upper part of `values` to the lower, with a barrier on the way down and one on the way up.
int fold(int* values, unsigned half) {
  if (half == 0) return values[0];
  const unsigned thread = inlay::threadIdx.x;
  if (thread < half) values[thread] += values[thread + half];
  inlay::sync_block();
  const int total = fold(values, half / 2);
  inlay::sync_block();
  return total + static_cast<int>(half);
}

INLAY_ENTRY_POINT void foldBlock(Out values, Out out) { out[inlay::threadIdx.x] = fold(values.data(), 32); }

TEST(Barriers, HoldInsideRecursion) {
  Ints values(64, 3);
  Ints out(64);
  launch<foldBlock>(inlay::Grid{1, 64}, values, out);
  EXPECT_EQ(out, Ints(64, 64 * 3 + 63));
}
