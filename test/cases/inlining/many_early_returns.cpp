// More early returns than inlining nests as if and else: the later ones jump.
// flat
#include <inlay/inlay.hpp>

#define STEP                         \
  if (n < ++limit) return total + n; \
  total += limit;
#define TEN(X) X X X X X X X X X X

int climb(int n) {
  int limit = 0;
  int total = 0;
  TEN(TEN(STEP))
  return -total;
}

INLAY_ENTRY_POINT void probe(long long* out) {
  for (int i = 0; i < 32; ++i) out[i] = 2 * climb(i < 8 ? 60 + i : 4 * i) + 1;
}
