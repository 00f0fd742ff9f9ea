// Only the chosen arm of ?: runs, whether it gives a value, a reference or nothing.
// flat
#include <inlay/inlay.hpp>

int divide(int a, int b) {
  const int q = a / b;
  return q;
}

int& touch(int& x) {
  x += 100;
  return x;
}

void bump(int& x) { ++x; }

INLAY_ENTRY_POINT void probe(long long* out) {
  int a = 1, b = 2;
  for (int i = 0; i < 4; ++i) {
    out[i] = i == 0 ? -1 : i == 1 ? divide(7, i) : divide(70, i - 1);
    (i % 2 ? touch(a) : touch(b)) += i;
    i < 3 ? bump(a) : bump(b);
  }
  int& larger = a > b ? touch(a) : b;
  larger = -larger;
  out[4] = a;
  out[5] = b;
}
