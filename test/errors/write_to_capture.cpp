// The calls of map's operation run in parallel, so they cannot all write one variable.
#include <inlay/runtime.hpp>

#include <vector>

int sum(std::vector<int>& values) {
  int total = 0;
  inlay::map(values, [&](int& x) { total += x; });  // error: is shared by all iterations
  return total;
}
