// A per_thread member must be plain data, or a vector of that.
// config: per_thread: [Cache::rows]  # error: 'Cache::rows' points to memory
#include <inlay/inlay.hpp>

#include <vector>

struct Cache {
  mutable std::vector<std::vector<int>> rows;
};

INLAY_ENTRY_POINT int probe(const Cache& cache) { return cache.rows[0][0] = 1; }
