// Sums, scans and number theory; the initial value decides the type of a sum.
// flat
#include <inlay/inlay.hpp>

#include <functional>
#include <numeric>

INLAY_ENTRY_POINT void probe(long long* out) {
  int v[5];
  std::iota(v, v + 5, 2);
  const double halves[] = {0.5, 1.5, 2.5};
  out[0] = std::accumulate(v, v + 5, 1LL, std::multiplies<>());
  out[1] = std::accumulate(halves, halves + 3, 0) * 100 + std::accumulate(halves, halves + 3, 0.0) * 10;
  out[2] = std::inner_product(v, v + 3, halves, 0.0) * 10;
  out[3] = std::reduce(v, v + 5) + std::transform_reduce(v, v + 5, v, 0);
  out[4] = std::gcd(v[4] * 4, -18) * 100 + std::lcm(v[2], v[4]);
  out[5] = std::midpoint(v[3], v[0]);
  std::partial_sum(v, v + 5, out + 8);
  std::adjacent_difference(out + 8, out + 13, out + 16);
  std::exclusive_scan(v, v + 5, out + 24, 100);
}
