// In a generic lambda, compilers may order what is captured by default differently.
#include <inlay/inlay.hpp>

#include <functional>

#define SHIFTED [=](auto x) { return x * factor + offset; }

INLAY_ENTRY_POINT int probe(const std::function<int(int)>& function) { return function(1); }

// unplaced note: list its captures by name
int host(int factor, char offset) {
  return probe(SHIFTED);  // error: holds a lambda whose captures
}
