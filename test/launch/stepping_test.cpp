// Phases whose serial code runs ahead of the loops, or again in each of them.
#include <cassert>
#include <cstdint>
#include <stdexcept>

#include "compare.hpp"

namespace {

void mirror(In from, Out to, int add) {
  parallel_for(to.size(), [&](std::size_t i) { to[i] = (from[to.size() - 1 - i] * 3 + add) % 1009; });
}

}  // namespace

INLAY_ENTRY_POINT int pingPong(int steps, Out out) {
  Out from = out.first(out.size() / 2);
  Out to = out.last(out.size() / 2);
  for (int step = 0; step < steps; ++step) {
    mirror(from, to, step);
    std::swap(from, to);
  }
  return from[0] + inlay::parallel_reduce(2, steps, [&](int i) { return i; }, std::plus<>());
}

INLAY_ENTRY_POINT int pingPongAndSum(int steps, Out out) {
  Out from = out.first(out.size() / 2);
  Out to = out.last(out.size() / 2);
  for (int step = 0; step < steps; ++step) {
    mirror(from, to, step);
    std::swap(from, to);
  }
  const int sum =
      inlay::parallel_reduce(from.size(), 0, [&](std::size_t i) { return from[i]; }, std::plus<>());
  return sum + to[0];
}

// The queue takes 1,024 launches at first, and then as many as have run.
TEST(Queued, RunsAnyNumberOfSteps) {
  for (const int steps : {-1, 0, 1, 7, 1021, 1022, 1023, 1024, 1025, 2046, 2048, 4500}) {
    Ints ordinary = {1, 2, 3, 4, 5, 6};
    Ints launched = ordinary;
    EXPECT_EQ(launch<pingPongAndSum>(steps, launched), pingPongAndSum(steps, ordinary)) << steps;
    EXPECT_EQ(launched, ordinary) << steps;
  }
}

TEST(Queued, IsNotForCodeThatReadsWhatALoopWrote) {
  Ints ordinary = {1, 2, 3, 4};
  Ints launched = ordinary;
  EXPECT_EQ(launch<pingPong>(5, launched), pingPong(5, ordinary));
}

struct Window {
  std::uint8_t width;
  double weight;
};

INLAY_ENTRY_POINT void carryValues(double end, int rounds, Out out) {
  if (rounds < 0) throw std::invalid_argument("rounds");
  Window window{1, 0.5};
  bool isOdd = false;
  const char* text = "abc";
  const auto last = [&]() -> int& { return out[out.size() - 1]; };
  int& corner = last();
  // NOLINTNEXTLINE(cert-flp30-c, clang-analyzer-security.FloatLoopCounter, bugprone-float-loop-counter)
  for (double time = 0; time < end; time += 0.25) {
    if (time == 0.5) continue;
    // NOLINTNEXTLINE(bugprone-too-small-loop-variable): a queued value that is less than a word
    for (short round = 0; round < rounds; ++round) {
      parallel_for(out.size() - 1, [&](std::size_t i) {
        out[i] = (out[i] + corner + round + static_cast<int>(4 * time * window.weight) + text[isOdd]) % 997;
      });
      isOdd = !isOdd;
    }
    if (rounds-- == 1) return;
    switch (++window.width % 3) {
      case 0: parallel_for(1, [&](int) { corner += window.width + rounds; }); break;
      case 1: text = "xyz"; break;
      default: window.weight *= 2;
    }
  }
  out[0] += rounds;
}

TEST(Queued, PassesEachLoopTheValuesOfItsTime) {
  for (const int rounds : {0, 1, 3, 9}) expectSameOutput<carryValues>(50, 1.6, rounds);
  Ints values(3);
  EXPECT_THAT(errorOf([&] { launch<carryValues>(1, -1, values); }), HasSubstr("invalid_argument"));
}

constexpr int kFailingLine = __LINE__ + 5;

INLAY_ENTRY_POINT void failAt(int failing, Out out) {
  for (int step = 0;; ++step) {
    parallel_for(out.size(), [&](std::size_t i) {
      assert(step != failing);
      ++out[i];
    });
  }
}

TEST(Queued, StopsAtAFailureEvenInAnEndlessLoop) {
  for (const int failing : {0, 5, 1500}) {
    inlay::Buffer<int> buffer(2);
    EXPECT_THAT(errorOf([&] { launch<failAt>(failing, buffer); }),
                HasSubstr("stepping_test.cpp:" + std::to_string(kFailingLine)));
    EXPECT_EQ(buffer.toVector(), Ints(2, failing));
  }
}

INLAY_ENTRY_POINT void divideAfterCheck(int divisor, Out out) {
  int share = 0;
  for (int step = 0; step < 3; ++step) {
    parallel_for(out.size(), [&](std::size_t i) {
      assert(divisor != 0);
      out[i] += share;
    });
    share += 100 / divisor;
  }
}

TEST(Queued, DoesNotRunAheadOfACheckThatItNeeds) {
  expectSameOutput<divideAfterCheck>(5, 7);
  Ints values(5);
  EXPECT_THAT(errorOf([&] { launch<divideAfterCheck>(0, values); }), HasSubstr("divisor != 0"));
}

INLAY_ENTRY_POINT void drawInSteps(int steps, Out out) {
  for (int step = 0; step < steps; ++step)
    parallel_for(out.size(), [&](std::size_t i) { out[i] ^= inlay::random_int(); });
}

TEST(Queued, KeysTheRandomStream) {
  Ints values(40);
  EXPECT_TRUE(inlay::verify<drawInSteps>(3, values));
}

INLAY_ENTRY_POINT void chooseLoops(int mode, Out out) {
  assert(mode >= 0);
  int add = 1;
  if (mode % 2 == 0) {
    add += mode;
    mirror(out.first(4), out.last(4), add);
    add *= 2;
    if (mode == 4) return;
    mirror(out.last(4), out.first(4), add);
  } else if (mode > 1) {
    mirror(out.first(4), out.last(4), --add);
  }
  mirror(out.first(2), out.last(2), add);
  out[3] += out[7];
}

TEST(Straight, SkipsTheLoopsThatTheArgumentsRuleOut) {
  for (int mode = 0; mode < 6; ++mode) expectSameOutput<chooseLoops>(8, mode);
  Ints values(8);
  EXPECT_THAT(errorOf([&] { launch<chooseLoops>(-1, values); }), HasSubstr("mode >= 0"));
}
