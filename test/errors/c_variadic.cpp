// A function that reads C-style variable arguments is refused.
// config: replace: {report: loud}
// unplaced note: name a version that uses only the named parameters
// unplaced note: give the replacement a body that uses only the named parameters
#include <inlay/inlay.hpp>

#include <cstdarg>

int first(int x, ...) {
  va_list rest;
  va_start(rest, x);
  x += va_arg(rest, int);
  va_end(rest);
  return x;
}

INLAY_ENTRY_POINT int probe(int x) { return first(x, 2, 3); }  // error: 'first' reads what it is given for '...'

struct Picker {
  int pick(...) const { return 1; }
};

INLAY_ENTRY_POINT int choose(int i) {
  const Picker pickers[3] = {};
  return pickers[i].pick(i++);  // error: must have no side effects
}

void report(int, ...);
void loud(int x, ...) {  // error: 'loud' reads what it is given for '...'
  va_list rest;
  va_start(rest, x);
  va_end(rest);
}
INLAY_INTRINSIC_FUNCTION("sum") int sum(int, ...);

INLAY_ENTRY_POINT int others(int x) {
  report(x, 1);
  int (*const add)(int, ...) = sum;
  return add(x, 1);  // error: an intrinsic that takes '...' cannot be called through a pointer
}
