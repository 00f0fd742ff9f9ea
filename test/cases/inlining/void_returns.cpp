// Early returns from void functions, one of which returns a void call.
// flat
#include <inlay/inlay.hpp>

void add(long long& total, int n) {
  if (n < 0) return;
  total += n;
  if (total > 10) return;
  total *= 2;
}

void forward(long long& total, int n) {
  if (n % 2) return add(total, n);
  if (n == 4) {
    if (total > 100) return;
    total += 50;
  }
  total -= 1;
}

INLAY_ENTRY_POINT void probe(long long* out) {
  for (int i = -1; i < 7; ++i) {
    if (i != 2)
      forward(out[0], i);
    else
      add(out[0], 1);
    out[i + 2] = out[0];
  }
  if (out[0] > 0) return add(out[10], 3);
  out[11] = 1;
}
