// The iterations of one column run in parallel too.
#include <inlay/inlay.hpp>

#include <span>

INLAY_ENTRY_POINT void columns(std::span<int> sums, int size) {
  inlay::parallel_for(size, size, [&](int row, int column) {
    sums[column] += row;  // error: all iterations in a column
  });
}
