// With two candidates, a std::function needs a binding.
#include <inlay/inlay.hpp>

#include <functional>

int twice(int x) { return 2 * x; }  // note: it could be 'twice'
int square(int x) { return x * x; }  // note: it could be 'square'

struct Module {
  std::function<int(int)> op;
  INLAY_ENTRY_POINT int run(int x) const { return op(x); }  // error: is not bound
};

Module make(bool squares) { return squares ? Module{square} : Module{twice}; }
