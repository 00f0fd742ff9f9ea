// A signed count gives a signed index, which the body may change without disturbing the loop.
// flat
#include <inlay/inlay.hpp>

INLAY_ENTRY_POINT void probe(long long* out) {
  inlay::parallel_for(short{20}, [&](long long i) {
    const long long slot = i;
    i -= 10;
    out[slot] += i / 3 + 100;
  });
}
