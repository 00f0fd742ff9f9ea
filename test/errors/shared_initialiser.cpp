// Nothing could say which thread gives shared memory its value, or when.
#include <inlay/inlay.hpp>

INLAY_ENTRY_POINT void probe(int* out) {
  INLAY_SHARED int count = 1;  // error: 'count' is in shared memory, which has no initial value
  *out = count;
}
