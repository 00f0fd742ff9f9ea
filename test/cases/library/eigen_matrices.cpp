// Eigen's fixed-size matrices: the comma initialiser, an aliased product and the inverse.
// flags: -DEIGEN_DONT_VECTORIZE -I/usr/include/eigen3
#include <inlay/inlay.hpp>

#include <Eigen/Core>
#include <Eigen/LU>
#include <cmath>

INLAY_ENTRY_POINT void probe(long long* out) {
  Eigen::Matrix3d m;
  m << 2, 1, 0, 0, 3, 1, 1, 0, 4;
  m = m * m.transpose();
  const Eigen::Vector3d x = m.inverse() * Eigen::Vector3d(1, 2, 3);
  for (int i = 0; i < 3; ++i) out[i] = std::lround(x[i] * 1e4);
  out[3] = std::lround(m.determinant() + m.trace());
}
