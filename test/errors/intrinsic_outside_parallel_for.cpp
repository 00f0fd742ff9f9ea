// An intrinsic that returns nothing has effects, which every thread would repeat.
#include <inlay/inlay.hpp>

#include <span>

INLAY_INTRINSIC_FUNCTION("__threadfence") void fence();

void step(std::span<int> values) {
  inlay::parallel_for(values.size(), [&](std::size_t i) { ++values[i]; });
}

INLAY_ENTRY_POINT void probe(std::span<int> values) {
  fence();  // error: calling 'fence' outside the parallel_for
  step(values);
}
