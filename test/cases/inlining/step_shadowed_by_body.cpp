// A loop's step keeps meaning the outer variable when the body declares one of the same name.
// flat
#include <inlay/inlay.hpp>

int advance(int i, int step) {
  if (i > 10) return i + 2 * step;
  return i + step;
}

INLAY_ENTRY_POINT void probe(long long* out) {
  int step = 2;
  for (int i = 0; i < 20; i = advance(i, step)) {
    int step = 100;
    step += i;
    if (i == 4) continue;
    out[i] = step;
  }
}
