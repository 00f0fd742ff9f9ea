// Integer and floating arithmetic, with negative operands and groupings that matter.
// flat
#include <inlay/inlay.hpp>

INLAY_ENTRY_POINT void probe(long long* out) {
  int a = -17, b = 5, c = 3;
  out[0] = a + b * c;
  out[1] = (a + b) * c;
  out[2] = a - (b - c);
  out[3] = a / b * 100 + a % b;
  out[4] = a * (b / c);
  out[5] = a / (b * c);
  out[6] = -(-a) - -b + +c;
  out[7] = -(a + b) % -b;
  double big = 1e17, one = 1;
  out[8] = big + (one - big) + 3;
  out[9] = (big - big) + one;
  out[10] = a / (b / 2.0) * 100;
}
