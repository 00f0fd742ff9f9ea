// A static local whose value the device can neither read from the host nor compute again.
#include <inlay/inlay.hpp>

int nextId() {
  static int last = 0;
  return ++last;  // error: the static local 'last' may change
}

int first(int x) {
  static const int seen = x;
  return seen + x;  // error: the static local 'seen' depends on the first call's arguments
}

int countDown() {
  static int left = 5;
  if (left) --left;  // error: the static local 'left' may change
  return left;
}

int level = 1;
void raise() { ++level; }

int scaled(int x) {
  static const int factor = 2 * level;  // error: the static local 'factor' reads 'level', which may have changed
  return factor * x;
}

INLAY_ENTRY_POINT int probe() { return nextId() + first(1) + scaled(2) + countDown(); }  // note: from entry point 'probe' through 'nextId'
