// Each compound assignment computes in the common type, converts back and yields an lvalue.
// flat
#include <inlay/inlay.hpp>

INLAY_ENTRY_POINT void probe(long long* out) {
  int x = 100;
  out[0] = x += 7;
  out[1] = x -= 2;
  out[2] = x *= 1.5;
  out[3] = x /= 0.4f;
  out[4] = x %= 50;
  out[5] = x <<= 3;
  out[6] = x >>= 1;
  out[7] = x |= 0x103;
  out[8] = x &= ~2;
  out[9] = x ^= 0xFF;
  (x += 1) *= 2;
  unsigned char byte = 200;
  byte += 100;
  short small = -7;
  small /= 2u;
  bool flag = false;
  flag |= x & 2;
  int a = 0, b = 0;
  a = b = x;
  out[10] = byte;
  out[11] = small;
  out[12] = flag;
  out[13] = a + b;
}
