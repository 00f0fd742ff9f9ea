// It allocates nothing, so the refusal must not say that it does.
#include <inlay/inlay.hpp>

#include <new>

INLAY_ENTRY_POINT int probe(int i) {
  alignas(int) unsigned char bytes[3 * sizeof(int)];
  // error: placement 'new' of an array is not supported
  return (new (bytes) int[3]{1, 2, 3})[i];
}
