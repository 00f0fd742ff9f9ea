// What a thread cannot have its own copy of, inside a container.
// config: per_thread: [Cache::last, Cache::mixed, Search::near, Search::far]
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

struct Search {
  mutable std::vector<int> near, far;
};

INLAY_ENTRY_POINT void aliased(const Search& search, std::span<int> values) {
  const std::size_t before = search.near.size();
  std::vector<int>& near = search.near;  // error: a reference to it is taken outside the parallel loop
  inlay::parallel_for(values.size(), [&](std::size_t i) {
    near.assign(i, 1);
    values[i] = search.near.size() + before;
  });
}

INLAY_ENTRY_POINT void afterwards(const Search& search, std::span<int> values) {
  inlay::parallel_for(values.size(), [&](std::size_t i) {
    search.far.assign(3, 1);  // error: what one iteration leaves in it
    values[i] = search.far[0];
  });
  values[0] = search.far.size();
}
