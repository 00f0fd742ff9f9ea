// Integers and mixed arguments compute in double, floats in float, and C names in their own type.
// flat
#include <inlay/inlay.hpp>

#include <cmath>
#include <cstdlib>

#include "rounded.hpp"

INLAY_ENTRY_POINT void probe(long long* out) {
  int odd = 16777217;
  const float f = 2;
  out[0] = std::fabs(odd);
  out[1] = floorf(odd);
  out[2] = std::fmax(f, odd);
  out[3] = std::pow(f, 30) + 1;
  out[4] = std::sqrt(f * 8) + odd;
  out[5] = rounded(std::atan2(1, f));
  out[6] = rounded(powf(f, 3) + sinf(f) + ::cos(0.5) + copysignf(f, -1) + fmodf(7, f));
  out[7] = std::abs(-odd) + std::abs(-(1LL << 40)) + std::labs(-3) + std::llabs(-4);
  const auto parts = std::div(-odd, 10);
  out[8] = parts.quot * 100LL + parts.rem;
}
