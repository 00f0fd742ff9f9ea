// The only thing that becomes this std::function is a lambda with captures.
#include <inlay/inlay.hpp>

#include <functional>

struct Module {
  std::function<int(int)> op;
  INLAY_ENTRY_POINT int run(int x) const { return op(x); }  // error: holds a lambda with captures
};

// unplaced note: use a named functor
Module adding(int amount) {
  return {[amount](int x) { return x + amount; }};  // note: the lambda is here
}
