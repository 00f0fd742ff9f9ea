// An inner loop with a negative count runs nothing. test/programs has the same for a loop over the grid.
// flat
#include <inlay/inlay.hpp>

int count(int n) { return n - 2; }

INLAY_ENTRY_POINT void probe(long long* out) {
  inlay::parallel_for(6, [&](int row) {
    inlay::parallel_for(count(row), [&](int i) { out[row * 4 + i] = row; });
  });
}
