// A lambda that the host passes in cannot have captures.
#include <inlay/inlay.hpp>

template <class Function>
// error: is a lambda with captures
INLAY_ENTRY_POINT int probe(Function function) {
  return function(1);
}

int host(int offset) {
  return probe([&offset](int x) { return x + offset; });
}
