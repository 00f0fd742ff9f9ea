// Fixed-size Eigen: comma initialisers, blocks, inverses, Cholesky and quaternions.
// flags: -isystem /usr/include/eigen3 -DEIGEN_DONT_VECTORIZE
// alone
#include <Eigen/Dense>
#include <inlay/inlay.hpp>

using namespace Eigen;
long long scaled(double x) { return std::llround(x * 1e6); }

INLAY_ENTRY_POINT void probe(long long* out) {
  Matrix3d a;
  a << 4, 1, 0.5, 1, 3, 0.25, 0.5, 0.25, 2;
  Vector3d b(1, 2, 3);
  out[0] = scaled((a.inverse() * b).sum());
  out[1] = scaled(a.llt().solve(b)(1));
  out[2] = scaled(a.determinant());
  Matrix4d m = Matrix4d::Identity();
  m.topLeftCorner<3, 3>() = a;
  m.col(3).head<3>() = b;
  m.row(3) *= 2;
  out[3] = scaled(m.inverse().trace());
  Quaterniond q(AngleAxisd(0.5, b.normalized()));
  out[4] = scaled((q.slerp(0.3, Quaterniond::Identity()) * b).cross(b).norm());
  Index i, j;
  out[5] = scaled(a.cwiseAbs().minCoeff(&i, &j)) + i * 3 + j;
  double raw[6] = {1, 2, 3, 4, 5, 6};
  Map<Matrix<double, 2, 3, RowMajor>> h(raw);
  out[6] = scaled((h * a * h.transpose()).array().sqrt().colwise().sum().maxCoeff());
  out[7] = scaled(a.ldlt().solve(b)(2));
  Isometry3d t = Translation3d(b) * q;
  out[8] = scaled((t.inverse() * b.reverse()).x());
}
