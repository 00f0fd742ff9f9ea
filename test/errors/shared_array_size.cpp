// A shared array is sized when the kernel is made.
#include <inlay/inlay.hpp>

// unplaced note: under 'constants'
INLAY_ENTRY_POINT void probe(int count, int* out) {
  const inlay::SharedArray<int> slots(count);  // error: the size of 'slots' must be known
  slots[inlay::threadIdx.x] = 1;
  *out = slots[0];
}
