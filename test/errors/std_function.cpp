// A std::function needs storage for its target, which device code does not have.
#include <inlay/inlay.hpp>

#include <functional>

INLAY_ENTRY_POINT int probe(int offset) {
  const std::function<int(int)> add = [=](int x) { return x + offset; };  // error: cannot make a std::function
  return add(1);
}
