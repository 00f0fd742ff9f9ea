// A count of one runs once, on however many threads.
// flat
#include <inlay/inlay.hpp>

INLAY_ENTRY_POINT void probe(long long* out) {
  inlay::parallel_for(1u, [=](unsigned i) { out[i] += 5; });
}
