// The device cannot catch.
#include <inlay/inlay.hpp>

int guarded(int x) {
  // error: 'try' is not supported on the device
  try {
    return 100 / x;
  } catch (...) {
    return 0;
  }
}

// note: from entry point 'probe' through 'guarded'
INLAY_ENTRY_POINT int probe(int x) { return guarded(x); }
