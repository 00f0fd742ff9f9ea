// Eigen maps and blocks write through to the caller's memory.
// flags: -DEIGEN_DONT_VECTORIZE -I/usr/include/eigen3
#include <inlay/inlay.hpp>

#include <Eigen/Core>

INLAY_ENTRY_POINT void probe(long long* out) {
  Eigen::Map<Eigen::Matrix<long long, 3, 3, Eigen::RowMajor>> m(out);
  m.setIdentity();
  m.row(0).array() += 4;
  m.block<2, 2>(1, 1) *= 7;
}
