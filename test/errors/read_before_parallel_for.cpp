// Before the loop, other threads may already be writing.
#include <inlay/inlay.hpp>

#include <span>

INLAY_ENTRY_POINT void probe(std::span<int> values) {
  int first = values[0];  // error: reading 'values' outside the parallel_for that writes it
  inlay::parallel_for(values.size(), [&](std::size_t i) { values[i] -= first; });
}
