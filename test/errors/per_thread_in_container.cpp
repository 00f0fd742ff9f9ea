// What a thread cannot have its own copy of, inside a container.
// config: per_thread: [Cache::last, Cache::mixed]
#include <inlay/inlay.hpp>

#include <span>
#include <vector>

struct Cache {
  mutable int last, mixed;

  int mix(int i) const { return mixed = i; }  // error: both in the host's objects and in local ones
};

INLAY_ENTRY_POINT void outside(const std::vector<Cache>& caches, std::span<int> values) {
  caches[0].last = 1;  // error: is written outside the parallel loop
  inlay::parallel_for(values.size(), [&](std::size_t i) { values[i] = caches[i % 2].last = i; });
}

INLAY_ENTRY_POINT void mixed(const std::vector<Cache>& caches, std::span<int> values) {
  inlay::parallel_for(values.size(), [&](std::size_t i) {
    const Cache own = {};
    values[i] = caches[i % 2].mix(i) + own.mix(1);
  });
}
