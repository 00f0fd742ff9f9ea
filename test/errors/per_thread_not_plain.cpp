// A per_thread member must be plain data.
// config: per_thread: [Cache::scratch]  # error: 'Cache::scratch' points to memory
#include <inlay/inlay.hpp>

#include <vector>

struct Cache {
  mutable std::vector<int> scratch;
};

INLAY_ENTRY_POINT int probe(const Cache& cache) { return cache.scratch[0] = 1; }
