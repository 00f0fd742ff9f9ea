// The caller's variables have the callee's parameter names, in another order.
// flat
#include <inlay/inlay.hpp>

int combine(int a, int b) {
  a *= 10;
  b += 1;
  return a + b;
}

int outer(int b, int a) {
  int x = combine(b + a, a);
  {
    int a = combine(x, b);
    x += a;
  }
  return x + a;
}

int increment(int x) {
  ++x;
  return x;
}

INLAY_ENTRY_POINT void probe(long long* out) {
  int a = 1, b = 2, x = 3;
  out[0] = combine(b, a);
  out[1] = outer(a + x, b);
  out[2] = increment(x + 1);
  out[3] = a * 100 + b * 10 + x;
}
