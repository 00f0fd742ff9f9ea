// No barrier spans the grid, so the second loop could not wait for the first.
#include <inlay/inlay.hpp>

#include <span>

INLAY_ENTRY_POINT void probe(std::span<unsigned> values) {
  const unsigned thread = inlay::threadIdx.x;  // error: can then hold only one parallel_for
  inlay::parallel_for(values.size(), [&](std::size_t i) { values[i] += thread; });
  inlay::parallel_for(values.size(), [&](std::size_t i) { values[i] *= 2; });
}
