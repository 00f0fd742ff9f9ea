// Products of matrices of dynamic size, large enough for Eigen to cut them into blocks.
// flags: -isystem /usr/include/eigen3 -DEIGEN_DONT_VECTORIZE
// parallel
#include <inlay/runtime.hpp>
#include <Eigen/Core>
#include <span>
#include <vector>
INLAY_ENTRY_POINT void traces(const Eigen::MatrixXd& m, std::span<double> out) {
  inlay::parallel_for(out.size(), [&](std::size_t i) {
    const Eigen::MatrixXd square = m * m;
    out[i] = square.trace() + square(i, 2 * i);
  });
}
int main() {
  Eigen::MatrixXd m(60, 60);
  for (int i = 0; i < m.size(); ++i) m(i) = i % 7;
  std::vector<double> a(20), b = a;
  traces(m, a);
  inlay::launch<traces>(m, b);
  return a != b;
}
