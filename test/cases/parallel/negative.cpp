// A negative count runs nothing, and is not compared as unsigned.
// flat
#include <inlay/inlay.hpp>

int count(int n) { return n - 10; }

INLAY_ENTRY_POINT void probe(long long* out) {
  inlay::parallel_for(count(7), [&](int i) { out[i] = 1; });
}
