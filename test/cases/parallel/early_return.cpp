// A return in the body ends one iteration, not the thread's later ones.
// flat
#include <inlay/inlay.hpp>

INLAY_ENTRY_POINT void probe(long long* out) {
  inlay::parallel_for(32, [&](int i) {
    if (i < 2) return;
    for (int d = 2; d * d <= i; ++d) {
      if (i % d == 0) return;
    }
    out[i] += i;
  });
}
