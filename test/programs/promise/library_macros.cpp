// A library in system headers takes the same branches for the device as for the host's compiler.
#include <inlay/runtime.hpp>
#include <span>
#include <vector>
#include "vendor.hpp"
INLAY_ENTRY_POINT void scale(std::span<int> out) {
  inlay::parallel_for(out.size(), [&](int i) { out[i] = vendorScale(i); });
}
int main() {
  std::vector<int> ordinary(100), launched(100);
  scale(ordinary);
  inlay::launch<scale>(launched);
  return launched != ordinary;
}
