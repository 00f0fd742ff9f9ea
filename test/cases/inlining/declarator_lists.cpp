// Calls in a list of declarators see the earlier ones, in a for's first clause too.
// flat
#include <inlay/inlay.hpp>

int grow(int& x) {
  if (x > 50) return 0;
  x *= 2;
  return x + 1;
}

INLAY_ENTRY_POINT void probe(long long* out) {
  int a = 3, b = grow(a), *p = &b, c = grow(*p), pair[2] = {grow(c), a};
  out[0] = a;
  out[1] = b;
  out[2] = c;
  out[3] = pair[0] * 100 + pair[1];
  for (int i = 1, end = grow(i) + 3, &alias = i; alias < end; ++alias) out[4] += i;
}
