// Classification and quiet comparison of infinities, NaN, zeros and subnormals.
// flat
#include <inlay/inlay.hpp>

#include <cmath>
#include <limits>

template <class T>
void all(long long* out) {
  using Limits = std::numeric_limits<T>;
  const T values[] = {T(1.5), T(-0.0), Limits::denorm_min(), -Limits::infinity(), Limits::quiet_NaN()};
  const T one = 1;
  for (T x : values) {
    *out++ = std::isnan(x) + 2 * std::isinf(x) + 4 * std::isfinite(x) + 8 * std::isnormal(x) +
             16 * std::signbit(x) + 32 * std::fpclassify(x);
    *out++ = std::isgreater(x, one) + 2 * std::isgreaterequal(x, one) + 4 * std::isless(x, one) +
             8 * std::islessequal(x, one) + 16 * std::islessgreater(x, one) + 32 * std::isunordered(x, one);
  }
}

INLAY_ENTRY_POINT void probe(long long* out) {
  all<double>(out);
  all<float>(out + 16);
  out[31] = std::isnan(std::nan("")) + 2 * std::isnan(std::nanf(""));
}
