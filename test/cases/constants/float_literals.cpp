// Floating constants keep their bits, including those with no literal.
// flat
#include <inlay/inlay.hpp>

#include <bit>
#include <cfloat>
#include <cmath>

long long bits(double x) { return std::bit_cast<long long>(x); }
long long bits(float x) { return std::bit_cast<int>(x); }

constexpr double kThird = 1.0 / 3;
constexpr float kWhole = 16777216;
constexpr double kNegativeZero = -0.0;

INLAY_ENTRY_POINT void probe(long long* out) {
  out[0] = bits(0.1f);
  out[1] = bits(.1);
  out[2] = bits(kThird);
  out[3] = bits(kWhole);
  out[4] = bits(kNegativeZero);
  out[5] = bits(1e-45f);
  out[6] = bits(0x1.8p1f);
  out[7] = bits(FLT_MAX);
  out[8] = bits(DBL_MIN);
  out[9] = bits(DBL_EPSILON);
  out[10] = bits(-INFINITY);
  out[11] = bits(HUGE_VAL);
  out[12] = std::isnan(NAN);
  out[13] = bits(M_PI);
  out[14] = bits(1e22);
}
