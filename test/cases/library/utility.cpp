// Pairs, swap, exchange and safe integer comparison.
#include <inlay/inlay.hpp>

#include <utility>

std::pair<int, double> split(double x) { return {static_cast<int>(x), x - static_cast<int>(x)}; }

INLAY_ENTRY_POINT void probe(long long* out) {
  auto a = split(3.25);
  auto b = std::make_pair(3, 0.75);
  out[0] = (a < b) + 2 * (a == b);
  std::swap(a, b);
  out[1] = a.second * 100;
  const std::pair<long, int> converted = split(9.5);
  out[2] = converted.first + std::get<1>(converted);
  int x = 1, y = 2;
  x = std::exchange(y, x + y);
  std::pair<int&, int&> both(x, y);
  both = std::pair(both.second * 10, both.first * 10);
  out[3] = x * 100 + y;
  out[4] = std::cmp_less(-x, 1u) + 2 * std::in_range<signed char>(x * y);
}
