// Every form of loop, with empty clauses and empty bodies.
// flat
#include <inlay/inlay.hpp>

INLAY_ENTRY_POINT void probe(long long* out) {
  int i = 0;
  for (;;) {
    if (++i > 4) break;
  }
  out[0] = i;
  for (; i < 20; i += 3) {
  }
  out[1] = i;
  while (i-- > 15) out[2] += i;
  do out[3] += 2;
  while (false);
  for (int low = 0, high = 9; low < high; ++low, --high) out[4] += high - low;
  for (int n = 40; int half = n / 2; n = half) ++out[5];
  for (i = 0; i < 3;) out[6] += ++i;
}
