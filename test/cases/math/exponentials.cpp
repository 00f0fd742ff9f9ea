// Exponentials, logarithms, powers and special functions, in double and float.
// flat
#include <inlay/inlay.hpp>

#include <cmath>

#include "rounded.hpp"

template <class T>
void all(T x, long long* out) {
  const T results[] = {std::exp(x),  std::exp2(x),  std::expm1(x),       std::log(x),
                       std::log2(x), std::log10(x), std::log1p(x),       std::pow(x, T(2.5)),
                       std::sqrt(x), std::cbrt(x),  std::hypot(x, T(3)), std::hypot(x, T(3), T(-2)),
                       std::erf(x),  std::erfc(x),  std::tgamma(x),      std::lgamma(x)};
  for (T result : results) *out++ = rounded(result);
}

INLAY_ENTRY_POINT void probe(long long* out) {
  all(1.7, out);
  all(0.4f, out + 16);
}
