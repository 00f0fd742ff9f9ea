// config: bindings: {Module::op: halve}  # note: it is bound here
#include <inlay/inlay.hpp>

float halve(float x) { return x / 2; }

struct Module {
  int (*op)(int);
  INLAY_ENTRY_POINT int run(int x) const { return op(x); }  // error: cannot point to 'halve'
};
