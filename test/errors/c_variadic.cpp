// A function that reads C-style variable arguments is refused.
// unplaced note: use a parameter pack
#include <inlay/inlay.hpp>

#include <cstdarg>

int first(int x, ...) {
  va_list rest;
  va_start(rest, x);
  x += va_arg(rest, int);
  va_end(rest);
  return x;
}

INLAY_ENTRY_POINT int probe(int x) { return first(x, 2, 3); }  // error: 'first' takes '...'

struct Picker {
  int pick(int x, ...) const { return x; }
};

INLAY_ENTRY_POINT int choose(int i) {
  const Picker pickers[3] = {};
  return pickers[i].pick(0, i++);  // error: must have no side effects
}
