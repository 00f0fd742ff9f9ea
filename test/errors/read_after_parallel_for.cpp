// After the loop, other threads may still be writing.
#include <inlay/inlay.hpp>

#include <span>

void step(std::span<int> values) {
  inlay::parallel_for(values.size(), [&](std::size_t i) { ++values[i]; });
}

INLAY_ENTRY_POINT int probe(std::span<int> values) {
  step(values);
  return values[0];  // error: reading 'values' outside the parallel_for that writes it
}
