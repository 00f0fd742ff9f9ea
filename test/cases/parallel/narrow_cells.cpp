// Both counts need a conversion, and a test picks one iteration of each row or column.
#include <inlay/inlay.hpp>

INLAY_ENTRY_POINT void probe(long long* out) {
  const auto rows = static_cast<short>(3 + (out == nullptr));
  const auto columns = static_cast<unsigned char>(4 + (out == nullptr));
  inlay::parallel_for(rows, columns, [&](short row, unsigned char column) {
    out[row * columns + column] = 10 * row + column;
    if (column == 0) out[12 + row] += row + 1;
    if (row == 2) out[16 + column] += column + 1;
  });
}
