// A literal passed for a parameter takes the parameter's type, and a returned one the function's.
// flat
// warns
#include <inlay/inlay.hpp>

double half(double x) { return x / 2; }
long long shifted(long long x) { return x << 40; }
unsigned below(unsigned x) { return (x - 2) / 2; }
int widen(unsigned char c) { return c + 1; }
int flag(bool b) { return b + b; }
int bytes(short s) { return sizeof(s); }
float one() { return 1; }
long long two() { return 2; }
int truncated() { return static_cast<int>(2.9); }

INLAY_ENTRY_POINT void probe(long long* out) {
  out[0] = half(5) * 10;
  out[1] = shifted(3);
  out[2] = below(1);
  out[3] = widen(-1);
  out[4] = flag(7);
  out[5] = bytes(1);
  out[6] = one() / 4 * 100;
  out[7] = two() << 35;
  out[8] = truncated() * 10;
}
