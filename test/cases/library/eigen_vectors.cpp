// Eigen's fixed-size vectors, expression templates and reductions.
// flags: -DEIGEN_DONT_VECTORIZE -I/usr/include/eigen3
#include <inlay/inlay.hpp>

#include <Eigen/Core>
#include <cmath>

INLAY_ENTRY_POINT void probe(long long* out) {
  const Eigen::Vector3d a(1, 2, 2);
  Eigen::Vector3d b = 2 * a - Eigen::Vector3d::Ones();
  b += a.normalized().cwiseProduct(b);
  for (int i = 0; i < 3; ++i) out[i] = std::lround(b(i) * 1e4);
  out[3] = std::lround((a.dot(b) + b.head<2>().sum() + b.maxCoeff()) * 1e4);
}
