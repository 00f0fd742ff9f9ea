// Functions whose result changes if their arguments are swapped.
// flat
#include <inlay/inlay.hpp>

#include <cmath>

#include "rounded.hpp"

template <class T>
void all(T x, T y, long long* out) {
  int quotient = 0;
  const T results[] = {
      std::copysign(x, y),    std::fmod(x, y),          std::remainder(x, y), std::remquo(x, y, &quotient),
      std::fdim(x, y),        std::fdim(y, x),          std::fmin(x, y),      std::fmax(x, y),
      std::fma(x, y, T(100)), std::lerp(x, y, T(0.25)), std::ldexp(x, 3),     std::scalbn(x, -2),
      std::scalbln(y, 4L)};
  for (T result : results) *out++ = rounded(result);
  out[0] = quotient % 8;
  out[1] = (std::nextafter(x, y) < x) + 2 * (std::nextafter(x, y) > x - 1);
}

INLAY_ENTRY_POINT void probe(long long* out) {
  all(7.5, -2.0, out);
  all(-5.25f, 3.0f, out + 16);
}
