// Each level of a recursion would need a kernel of its own.
#include <inlay/inlay.hpp>

#include <span>

void repeat(std::span<int> values, int times) {
  if (times == 0) return;
  // error: a parallel_for cannot be under recursion
  inlay::parallel_for(values.size(), [&](std::size_t i) { ++values[i]; });
  repeat(values, times - 1);
}

INLAY_ENTRY_POINT void probe(std::span<int> values, int times) { repeat(values, times); }
