// Intrinsics, by attribute and by configuration, keep their argument order; their bodies are not read.
// config: intrinsics:
// config:   vendor::wrap: {function: fmod}
// flat
#include <inlay/inlay.hpp>

#include <cmath>

INLAY_INTRINSIC_FUNCTION("copysign") double withSign(double magnitude, double sign) {
  const long double wide = std::fabs(magnitude);
  return static_cast<double>(sign < 0 ? -wide : wide);
}

namespace vendor {
double wrap(double x, double period) {
  return static_cast<double>(std::fmod(static_cast<long double>(x), period));
}
}  // namespace vendor

INLAY_ENTRY_POINT void probe(long long* out) {
  out[0] = withSign(7, -2);
  out[1] = vendor::wrap(17, 5);
}
