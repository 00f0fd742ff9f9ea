// Threads run different numbers of iterations, so some would never arrive.
#include <inlay/inlay.hpp>

#include <span>

INLAY_ENTRY_POINT void probe(std::span<int> values) {
  inlay::parallel_for(values.size(), [&](std::size_t i) {
    values[i] = 1;
    inlay::sync_block();  // error: cannot be inside a parallel_for
  });
}
