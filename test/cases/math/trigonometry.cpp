// Trigonometric and hyperbolic functions, in double and float.
// flat
#include <inlay/inlay.hpp>

#include <cmath>

#include "rounded.hpp"

template <class T>
void all(T x, long long* out) {
  const T results[] = {std::sin(x),   std::cos(x),          std::tan(x),  std::asin(x), std::acos(x),
                       std::atan(x),  std::atan2(x, T(-2)), std::sinh(x), std::cosh(x), std::tanh(x),
                       std::asinh(x), std::acosh(x + 2),    std::atanh(x)};
  for (T result : results) *out++ = rounded(result);
}

INLAY_ENTRY_POINT void probe(long long* out) {
  all(0.3, out);
  all(-0.6f, out + 16);
}
