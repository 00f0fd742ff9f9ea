// A static local must be constant.
#include <inlay/inlay.hpp>

int nextId() {
  static int last = 0;
  return ++last;  // error: the static local 'last' is not a constant
}

INLAY_ENTRY_POINT int probe() { return nextId(); }  // note: from entry point 'probe' through 'nextId'
