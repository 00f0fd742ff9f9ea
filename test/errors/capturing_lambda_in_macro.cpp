// A lambda may be a macro's argument, but not part of its definition.
#include <inlay/runtime.hpp>

#include <vector>

#define SCALE(values, factor) inlay::map(values, [=](int x) { return factor * x; })

// unplaced note: use a named functor
void scale(std::vector<int>& values, int factor) {
  SCALE(values, factor);  // error: not in a header or a macro
}
