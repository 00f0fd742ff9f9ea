// A plain read that C++ orders before a call does not see what the hoisted call writes.
// flat
#include <inlay/inlay.hpp>

int bump(int& x) {
  x += 1;
  return x;
}

struct Triple {
  int a, b, c;
};

INLAY_ENTRY_POINT void probe(long long* out) {
  int x = 1;
  const Triple t{x, bump(x), x};
  out[0] = t.a * 100 + t.b * 10 + t.c;
  const int list[] = {x++, bump(x), x * 2, bump(x)};
  for (int i = 0; i < 4; ++i) out[1 + i] = list[i];
  out[5] = (x *= 2, bump(x));
  int cells[16] = {};
  cells[bump(x) % 16] = x;
  out[6] = cells[x % 16];
  int y = 3;
  y += bump(y);
  out[7] = y;
}
