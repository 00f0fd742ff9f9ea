// A negative count runs nothing, and is not compared as unsigned.
#include <inlay/runtime.hpp>

#include <span>
#include <vector>

int count(int n) { return n - 10; }

INLAY_ENTRY_POINT void increase(int n, std::span<int> values) {
  inlay::parallel_for(count(n), [&](int i) { ++values[i]; });
}

int main() {
  std::vector<int> values(4);
  for (const int n : {7, 10, 12}) inlay::launch<increase>(n, values);
  return values != std::vector{1, 1, 0, 0};
}
