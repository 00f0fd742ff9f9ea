// Jumps out of nested loops, backwards over a declaration, and into a block.
// flat
#include <inlay/inlay.hpp>

INLAY_ENTRY_POINT void probe(long long* out) {
  int i = 0, j = 0;
  for (i = 1; i < 9; ++i) {
    for (j = 1; j < 9; ++j) {
      if (i * j == 21) goto found;
    }
  }
  out[0] = -1;
found:
  out[1] = i * 10 + j;
retry:
  int fresh = 5;
  fresh += i;
  out[2] += fresh;
  if (--i > 0) goto retry;
  if (j == 7) goto inside;
  if (j < 0) {
    out[3] = 1;
  inside:
    out[4] = 2;
  } else {
    out[5] = 3;
  }
}
