// Each round of an ordinary loop would need a kernel of its own.
#include <inlay/inlay.hpp>

#include <span>

void step(std::span<int> values) {
  inlay::parallel_for(values.size(), [&](std::size_t i) { ++values[i]; });
}

INLAY_ENTRY_POINT void probe(std::span<int> values, int steps) {
  // error: a parallel_for inside an ordinary loop would need a second kernel
  for (int n = 0; n < steps; ++n) step(values);
}
