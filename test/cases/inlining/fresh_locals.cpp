// A callee's locals are initialised anew by each call, in a loop too.
// flat
#include <inlay/inlay.hpp>

struct Counts {
  int even = 0, odd = 0;
};

int histogram(int n) {
  int bins[4] = {};
  Counts counts;
  int total{};
  for (int i = 0; i < n; ++i) {
    ++bins[i % 4];
    ++(i % 2 ? counts.odd : counts.even);
    total += i;
  }
  return bins[0] * 10000 + counts.odd * 1000 + counts.even * 100 + total;
}

INLAY_ENTRY_POINT void probe(long long* out) {
  for (int i = 0; i < 8; ++i) out[i] = histogram(i) - histogram(i / 2);
}
