// Iterations cannot write a member that they share.
// unplaced note: under 'per_thread'
#include <inlay/inlay.hpp>

#include <span>

struct Cache {
  int square(int x) const { return last = x * x; }  // error: one writes the part of 'Cache::last'
  mutable int last = 0;
};

INLAY_ENTRY_POINT void probe(const Cache& cache, std::span<int> values) {
  // note: 'Cache::square'
  inlay::parallel_for(values.size(), [&](std::size_t i) { values[i] = cache.square(values[i]); });
}
