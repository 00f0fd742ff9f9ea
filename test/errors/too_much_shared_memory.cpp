// The limit is on the sum of a kernel's arrays.
#include <inlay/inlay.hpp>

INLAY_ENTRY_POINT void probe(int* out) {
  INLAY_SHARED int large[8192];  // error: the kernel has 49156 bytes of shared memory per block
  INLAY_SHARED int small[4097];
  large[inlay::threadIdx.x] = small[inlay::threadIdx.x] = 1;
  inlay::sync_block();
  *out = large[1] + small[1];
}
