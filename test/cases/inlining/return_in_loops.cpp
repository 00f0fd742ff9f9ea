// A return leaves the callee's loops of every kind, and not the caller's.
// flat
#include <inlay/inlay.hpp>

int inWhile(int n) {
  while (true) {
    if (n % 7 == 0) return n;
    ++n;
  }
}

int inDo(int n) {
  do {
    if (n == 3) return -3;
    if (n == 9) break;
    n += 2;
  } while (n < 12);
  return n;
}

int inRange(const int (&values)[3], int limit) {
  for (int v : values) {
    for (int k = 0; k < v; ++k) {
      if (k == 1) continue;
      if (v * k > limit) return v * 10 + k;
    }
  }
  return 0;
}

INLAY_ENTRY_POINT void probe(long long* out) {
  const int values[3] = {2, 3, 5};
  for (int i = 0; i < 10; ++i) {
    out[i] = inWhile(i * 3);
    out[10 + i] = inDo(i);
    out[20 + i] = inRange(values, i * 3);
  }
}
