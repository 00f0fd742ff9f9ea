// An argument with side effects runs once, whether its parameter is read twice, sometimes or never.
// flat
#include <inlay/inlay.hpp>

int square(int x) { return x * x; }
int never(int) { return 7; }
int maybe(bool take, int x) { return take ? x : -1; }
int next(int& n) { return ++n; }

INLAY_ENTRY_POINT void probe(long long* out) {
  int n = 1;
  out[0] = square(next(n));
  out[1] = never(next(n));
  out[2] = maybe(false, next(n));
  out[3] = square(n += 2);
  out[4] = never(n--);
  out[5] = square(square(next(n)));
  never(square(next(n)));
  out[6] = n;
}
