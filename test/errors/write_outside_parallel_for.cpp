// Every thread would repeat a write outside the loop.
#include <inlay/inlay.hpp>

#include <span>

void step(std::span<int> values) {
  inlay::parallel_for(values.size(), [&](std::size_t i) { ++values[i]; });
}

INLAY_ENTRY_POINT void probe(std::span<int> values, int* steps) {
  ++*steps;  // error: writing 'steps' outside the parallel_for
  step(values);
}
