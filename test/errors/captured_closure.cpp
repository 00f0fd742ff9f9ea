// Compilers do not agree on the layout of a closure, so one with captures cannot itself be captured.
#include <inlay/runtime.hpp>

#include <vector>

// unplaced note: use a named functor
void scale(std::vector<int>& values, int factor) {
  const auto times = [factor](int x) { return factor * x; };
  inlay::map(values, [&](int x) { return times(x) + 1; });  // error: cannot be copied to the device
}
