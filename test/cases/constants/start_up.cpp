// Constants whose constructors only lack the word constexpr.
// flat
#include <inlay/inlay.hpp>

#include <cmath>
#include <limits>

struct Interval {
  Interval(double low, double high) : low(low), high(high) {}
  double width() const { return high - low; }
  static const Interval kAll;
  double low, high;
};

int triangle(int n) {
  int sum = 0;
  while (n > 0) sum += n--;
  return sum;
}

const double kInfinity = std::numeric_limits<double>::infinity();
const Interval Interval::kAll = Interval(-kInfinity, kInfinity);
const Interval kUnit(0.25, Interval(1, 3).width());
const Interval kWider(kUnit.low - 1, 2 * kUnit.width());
const int kTen = triangle(4);

INLAY_ENTRY_POINT void probe(long long* out) {
  out[0] = static_cast<long long>(8 * kUnit.width());
  out[1] = std::isinf(Interval::kAll.width()) + 2 * (Interval::kAll.low < 0);
  out[2] = kTen + static_cast<long long>(100 * kWider.width());
  out[3] = std::isnan(NAN * out[9]) + 2 * std::isnan(std::numeric_limits<double>::quiet_NaN() + out[9]);
}
