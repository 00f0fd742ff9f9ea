// Iterations that update one element would race.
#include <inlay/inlay.hpp>

#include <span>

INLAY_ENTRY_POINT void probe(std::span<const int> values, std::span<int> out, int slot) {
  inlay::parallel_for(values.size(), [&](std::size_t i) {
    out[0] += values[i];          // error: 'out' is shared by all iterations
    out[slot] = out[slot] + 1;    // error: 'out' is shared by all iterations
    if (values[i] > 0) ++out[1];  // error: 'out' is shared by all iterations
    for (int k = 0; k < 2; ++k) out[2 * i + k] += values[i];
  });
}
