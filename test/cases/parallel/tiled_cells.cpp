// Counts that the runtime can know, so that the grid has two dimensions. Each cell is visited once.
#include <inlay/inlay.hpp>

INLAY_ENTRY_POINT void probe(long long* out) {
  inlay::parallel_for(4, 7, [&](int row, int column) {
    if (row == 2 && column == 6) return;
    out[row * 7 + column] += 10 * row + column + 1;
  });
}
