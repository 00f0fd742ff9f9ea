// Eigen's code for GCC's vector unit has built-ins that Clang lacks, and device code does not reach them.
// flags: -isystem /usr/include/eigen3
#include <Eigen/Core>
#include <inlay/runtime.hpp>
#include <span>
#include <vector>
INLAY_ENTRY_POINT void corners(std::span<int> out) {
  inlay::parallel_for(out.size(), [&](int i) {
    Eigen::Vector3i v(i, 2, 3);
    v.tail<2>() += v.head<2>().eval();
    out[i] = v.sum();
  });
}
int main() {
  std::vector<int> ordinary(100), launched(100);
  corners(ordinary);
  inlay::launch<corners>(launched);
  return launched != ordinary;
}
