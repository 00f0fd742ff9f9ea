// Every thread would return a value of its own.
#include <inlay/inlay.hpp>

INLAY_ENTRY_POINT unsigned probe() {
  return inlay::threadIdx.x;  // error: which then cannot return a value
}
