// Locals named like the variables that a grid-stride loop uses.
// flat
#include <inlay/inlay.hpp>

INLAY_ENTRY_POINT void probe(long long* out) {
  const int blockIdx = 3, threadIdx = 4, n = 10, T = 2;
  inlay::parallel_for(n, [&](int blockDim) {
    const int gridDim = blockDim * T, i = 1;
    out[blockDim] += blockIdx * 100 + threadIdx * 1000 + gridDim + i;
  });
}
