// Comparisons and logic, including NaN, for which !(a < b) is not a >= b.
// flat
#include <inlay/inlay.hpp>

#include <limits>

int ordered(double a, double b) {
  if (a < b) return 1;
  if (!(a >= b)) return 2;
  return 3;
}

INLAY_ENTRY_POINT void probe(long long* out) {
  for (int i = 0; i < 3; ++i) {
    out[i] = (i < 1) + 2 * (i <= 1) + 4 * (i > 1) + 8 * (i >= 1) + 16 * (i == 1) + 32 * (i != 1);
    out[3 + i] = (i > 1 || i < 1) && !(i == 2);
    out[6 + i] = (i < 2) == (i > 0);
    out[9 + i] = !!i + (not i or i > 1);
  }
  const double nan = std::numeric_limits<double>::quiet_NaN();
  out[12] = ordered(nan, 1) * 100 + ordered(0, 1) * 10 + ordered(1, 1);
  const double same = nan;
  out[13] = (nan == same) + 2 * (nan != same);
}
