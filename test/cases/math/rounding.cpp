// Rounding in each direction, at a tie, and taking numbers apart.
// flat
#include <inlay/inlay.hpp>

#include <cmath>

#include "rounded.hpp"

template <class T>
void all(T x, long long* out) {
  T whole = 0;
  int exponent = 0;
  const T results[] = {std::floor(x), std::ceil(x),         std::trunc(x), std::round(x),
                       std::rint(x),  std::nearbyint(x),    std::fabs(x),  std::abs(x),
                       std::logb(x),  std::modf(x, &whole), whole,         std::frexp(x, &exponent)};
  for (T result : results) *out++ = rounded(result);
  out[0] = exponent * 100 + std::ilogb(x);
  out[1] = std::lround(x) * 100 + std::lrint(x);
  out[2] = std::llround(x) * 100 + std::llrint(x);
}

INLAY_ENTRY_POINT void probe(long long* out) {
  all(-2.5, out);
  all(12.5f, out + 16);
}
