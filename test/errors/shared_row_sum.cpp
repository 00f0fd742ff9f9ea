// The iterations of one row run in parallel too.
#include <inlay/inlay.hpp>

#include <span>

INLAY_ENTRY_POINT void rows(std::span<int> sums, int size) {
  inlay::parallel_for(size, size, [&](int row, int column) {
    sums[row] += column;  // error: all iterations in a row
  });
}
