// The inner loop is serial, so it may add to a local of the outer body.
// flat
#include <inlay/inlay.hpp>

INLAY_ENTRY_POINT void probe(long long* out) {
  inlay::parallel_for(7, [&](int row) {
    int sum = 0;
    inlay::parallel_for(row + 1, [&](int column) { sum += column * row + 1; });
    out[row] += sum;
  });
}
