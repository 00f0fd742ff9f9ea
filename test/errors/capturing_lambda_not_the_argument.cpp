// The host passes captures by name, which it can do only where the lambda is written.
#include <inlay/runtime.hpp>

#include <vector>

void scale(std::vector<int>& values, int factor) {
  const auto times = [factor](int x) { return factor * x; };  // note: the lambda is here
  // unplaced note: use a named functor
  inlay::map(values, times);  // error: a lambda with captures must be written as the argument
}
