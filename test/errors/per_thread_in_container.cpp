// A per_thread member cannot be inside a container.
// config: per_thread: [Cache::last]
#include <inlay/inlay.hpp>

#include <span>
#include <vector>

struct Cache {
  mutable int last;
};

INLAY_ENTRY_POINT void probe(const std::vector<Cache>& caches, std::span<int> values) {
  // error: its object is in a container
  inlay::parallel_for(values.size(), [&](std::size_t i) { values[i] = caches[i % 2].last = i; });
}
