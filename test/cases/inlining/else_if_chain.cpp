// A call in a later condition runs only if the earlier ones failed, and each else keeps its if.
// flat
#include <inlay/inlay.hpp>

bool test(long long& calls, int a, int b) {
  ++calls;
  if (a == b) return true;
  return false;
}

void markIfOdd(long long& slot, int n) {
  if (n % 2) slot += 1000;
}

INLAY_ENTRY_POINT void probe(long long* out) {
  for (int i = 0; i < 5; ++i) {
    if (test(out[8 + i], i, 0))
      out[i] = 10;
    else if (test(out[8 + i], i, 1))
      out[i] = 20;
    else if (int k = i * 2; test(out[8 + i], k, 4))
      out[i] = k;
    else
      out[i] = -k;
    if (i < 3)
      markIfOdd(out[i], i);
    else
      out[i] -= 1000;
  }
}
