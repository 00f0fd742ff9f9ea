// Each phase is a kernel, and a kernel that returns cannot leave a destructor pending.
#include <inlay/inlay.hpp>

#include <span>

struct Guard {
  int& flag;
  ~Guard() { flag = 1; }
};

INLAY_ENTRY_POINT void probe(std::span<int> values) {
  const Guard guard{values[0]};  // error: 'guard' has a destructor, so it cannot last from one kernel
  inlay::parallel_for(values.size(), [&](std::size_t i) { values[i] += 1; });
  inlay::parallel_for(values.size(), [&](std::size_t i) { values[i] *= 2; });
}
