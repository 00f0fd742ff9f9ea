// Each iteration runs once when the count is no multiple of the grid.
// flat
#include <inlay/inlay.hpp>

INLAY_ENTRY_POINT void probe(long long* out) {
  inlay::parallel_for(29, [&](int i) { out[i] += i * i + 1; });
}
