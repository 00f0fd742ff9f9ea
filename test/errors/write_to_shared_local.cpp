// Each thread has its own copy of a local outside the loop.
#include <inlay/inlay.hpp>

#include <span>

INLAY_ENTRY_POINT int probe(std::span<const int> values) {
  int sum = 0;
  // error: 'sum' is shared by all iterations
  inlay::parallel_for(values.size(), [&](std::size_t i) { sum += values[i]; });
  return sum;
}
