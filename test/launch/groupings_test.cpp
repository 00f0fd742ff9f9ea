// Each operation gives what the ordinary loop does. A comment says how inlay groups its operands.
#include <algorithm>
#include <array>
#include <cmath>
#include <complex>
#include <cstdint>
#include <numeric>

#include "compare.hpp"

using std::size_t;
using std::uint32_t;
using std::uint64_t;
using std::uint8_t;

struct Peak {
  float height;
  int place;
};
struct Point {
  float x;
  float y;
};
struct Summary {
  int count;
  double sum;
  double lowest;
};
struct Box {
  std::array<float, 3> low;
  std::array<float, 3> high;
};
struct Affine {
  uint32_t scale;
  uint32_t offset;
};
using Counts = std::array<unsigned, 16>;
using Pair = std::pair<int, int>;

/// The values of a reduction are made from small numbers in no order.
template <class T, class Make, class Op>
T fold(int count, T init, Make make, Op op) {
  return inlay::parallel_reduce(count, init, [&](int i) { return make(i * 7919 % 1009); }, op);
}

template <class T, class Op>
double ofNumbers(int count, T init, Op op) {
  return static_cast<double>(fold(count, init, [](int x) { return static_cast<T>(x); }, op));
}

INLAY_ENTRY_POINT void numbers(int n, std::span<const float> keys, std::span<double> out) {
  constexpr uint32_t kPrime = 1'000'000'007;
  out[0] = ofNumbers(n, uint8_t{1}, [](uint8_t a, uint8_t b) -> uint8_t { return a + b; });   // parallel
  out[1] = ofNumbers(n, uint8_t{1}, [](uint8_t a, uint8_t b) -> uint8_t { return a ^ b; });   // parallel
  out[2] = ofNumbers(n, 0U, [](uint32_t a, uint32_t b) { return (a + b) & 0xfffU; });         // parallel
  out[3] = ofNumbers(n, true, [](bool a, bool b) { return a != b; });                         // parallel
  out[4] = ofNumbers(n, 1U, [](uint32_t a, uint32_t b) { return a + b + a * b; });            // parallel
  out[5] = ofNumbers(n, 0, [](int a, int b) { return b != 0 ? b : a; });                      // parallel
  out[6] = ofNumbers(n, 0.0F, [](float a, float b) { return std::max(a, b); });               // parallel
  out[7] = ofNumbers(n, 0.0, [](double a, double b) { return std::abs(a) + std::abs(b); });   // parallel
  out[8] = ofNumbers(n, 0U, [](uint32_t a, uint32_t b) { return a + b < a ? ~0U : a + b; });  // parallel
  out[9] = ofNumbers(n, uint8_t{0}, [](uint8_t a, uint8_t b) -> uint8_t {                     // parallel
    return std::min(a + b, 255);
  });
  out[10] = ofNumbers(n, 1U, [](uint32_t a, uint32_t b) -> uint32_t {  // parallel
    return (uint64_t{a} + b) % kPrime;
  });
  out[11] = ofNumbers(n, 0, [&](int a, int b) { return keys[b] > keys[a] ? b : a; });  // parallel

  out[12] = ofNumbers(n, 1U, [](uint32_t a, uint32_t b) { return a * 31 + b; });     // in order
  out[13] = ofNumbers(n, 0, [](int a, int b) { return std::min(a + b, 1 << 30); });  // in order
  out[14] =
      ofNumbers(n, 0, [](int a, int b) { return a + b + static_cast<int>(b * 3 == 500'001); });  // in order
  out[15] = ofNumbers(n, 0.0, [](double a, float b) { return a + b; });                          // in order
  out[16] = ofNumbers(n, 0, [](int a, int b) { return std::gcd(a, b); });                        // in order
  // A partial product overflows, though the whole is zero.
  out[17] = ofNumbers(n, 0.0F, [](float a, float b) { return a * b; });  // in order
}

INLAY_ENTRY_POINT void records(int n, std::span<double> out) {
  const auto peak = [](int x) { return Peak{static_cast<float>(x % 50), x}; };
  const auto higher = [](Peak a, Peak b) {  // parallel
    return a.height > b.height || (a.height == b.height && a.place < b.place) ? a : b;
  };
  out[0] = fold(n, Peak{-1, 0}, peak, higher).place;

  const auto single = [](int x) { return Summary{1, x * 0.5, x - 3.0}; };
  const Summary summary = fold(n, Summary{0, 0, 1e9}, single, [](Summary a, const Summary& b) {  // parallel
    a.count += b.count;
    a.sum += b.sum;
    if (b.lowest < a.lowest) a.lowest = b.lowest;  // NOLINT(readability-use-std-min-max)
    return a;
  });
  out[1] = summary.count + summary.sum + summary.lowest;

  const auto point = [](int x) {
    const std::array at = {static_cast<float>(x), static_cast<float>(x % 7), static_cast<float>(-x)};
    return Box{at, at};
  };
  const Box box = fold(n, point(5), point, [](Box a, const Box& b) {  // parallel
    for (size_t k = 0; k < 3; ++k) {
      a.low[k] = std::min(a.low[k], b.low[k]);
      a.high[k] = std::max(a.high[k], b.high[k]);
    }
    return a;
  });
  out[2] = box.low[2] + box.high[1];

  const auto line = [](int x) { return Affine{2U * x + 1, 3U * x}; };
  const auto after = [](Affine f, Affine g) {  // parallel
    return Affine{g.scale * f.scale, g.scale * f.offset + g.offset};
  };
  out[3] = fold(n, Affine{1, 0}, line, after).offset;

  const auto bin = [](int x) {
    Counts counts{};
    counts[x % 16] = 1;
    return counts;
  };
  out[4] = fold(n, Counts{}, bin, [](Counts a, const Counts& b) {  // parallel
    // NOLINTNEXTLINE(modernize-use-ranges)
    std::transform(a.begin(), a.end(), b.begin(), a.begin(), std::plus<>());
    return a;
  })[3];

  const auto pair = [](int x) { return Pair(x % 10, x); };
  out[5] =
      fold(n, Pair(), pair, [](const Pair& a, const Pair& b) { return std::max(a, b); }).second;  // parallel

  using Complex = std::complex<double>;
  const auto complex = [](int x) { return Complex(x, -x); };
  out[6] = fold(n, Complex(), complex, [](Complex a, Complex b) { return a + b; }).imag();  // parallel

  const auto nearer = [](Peak a, Peak b) { return std::abs(a.height - b.height) < 2 ? a : b; };  // in order
  out[7] = fold(n, Peak{-1, 0}, peak, nearer).place;

  const auto restarts = [](Pair a, Pair b) {  // parallel
    return Pair(a.first | b.first, b.first != 0 ? b.second : a.second + b.second);
  };
  out[8] = fold(n, Pair(), [](int x) { return Pair(x == 7 ? 1 : 0, x); }, restarts).second;

  // GCC 12 miscompiles this loop when it vectorises it.
  const auto crosses = [](Point a, Point b) { return Point{a.x + b.x, a.y + b.y + b.x}; };  // in order
  out[9] = fold(n, Point(), [](int) { return Point{1, 10}; }, crosses).y;
}

TEST(Groupings, OfNumbers) {
  std::vector<float> keys(1009);
  for (size_t i = 0; i < keys.size(); ++i) keys[i] = i == 400 ? NAN : static_cast<float>(i * 31 % 97);
  std::vector<double> expected(18);
  std::vector<double> launched(18);
  numbers(5000, keys, expected);
  inlay::launch<numbers>(5000, keys, launched);
  EXPECT_EQ(launched, expected);
}

TEST(Groupings, OfRecords) {
  std::vector<double> expected(10);
  std::vector<double> launched(10);
  records(5000, expected);
  inlay::launch<records>(5000, launched);
  EXPECT_EQ(launched, expected);
}
