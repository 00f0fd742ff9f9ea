// A callee's labels stay distinct when it is inlined twice, and from the caller's.
// flat
#include <inlay/inlay.hpp>

int reduce(int n) {
again:
  if (n < 10) goto done;
  n = n / 10 + n % 10;
  goto again;
done:
  return n;
}

INLAY_ENTRY_POINT void probe(long long* out) {
  int i = 0;
again:
  out[i] = reduce(987 + i) * 10 + reduce(55 * i);
  if (++i == 4) goto done;
  goto again;
done:
  out[4] = reduce(i + 95);
}
