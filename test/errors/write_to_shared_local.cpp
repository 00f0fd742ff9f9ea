// What every iteration overwrites, and a parameter of which each thread has a copy.
#include <inlay/inlay.hpp>

#include <span>

INLAY_ENTRY_POINT void scratch(std::span<int> values) {
  int twice = 0;
  inlay::parallel_for(values.size(), [&](std::size_t i) {
    twice = 2 * values[i];  // error: iterations of the parallel_for conflict
    values[i] = twice;
  });
}

INLAY_ENTRY_POINT int parameter(std::span<const int> values, int sum) {
  // error: 'sum' is passed to the entry point by value
  inlay::parallel_for(values.size(), [&](std::size_t i) { sum += values[i]; });
  return sum;
}
