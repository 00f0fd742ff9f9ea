// Eigen's Map, Ref and blocks with strides as arguments and members, and temporaries of dynamic size.
// flags: -isystem /usr/include/eigen3 -DEIGEN_DONT_VECTORIZE
#include <Eigen/Core>
#include <inlay/runtime.hpp>
#include <vector>
struct Model { Eigen::VectorXd weights; Eigen::Map<const Eigen::VectorXd, 0, Eigen::InnerStride<2>> offsets; };
INLAY_ENTRY_POINT void apply(const Model& model, const Eigen::Ref<const Eigen::MatrixXd>& in, Eigen::Ref<Eigen::VectorXd>& out) {
  inlay::parallel_for(in.cols(), [&](Eigen::Index c) {
    const Eigen::VectorXd shifted = in.col(c) + model.offsets;
    out[c] = shifted.dot(model.weights);
  });
}
int main() {
  Eigen::MatrixXd all(6, 40);
  for (int i = 0; i < all.size(); ++i) all(i) = i % 11;
  const std::vector<double> pairs = {1, 0, 2, 0, 3};
  const Model model{Eigen::VectorXd::LinSpaced(3, 1, 3), {pairs.data(), 3}};
  const Eigen::Ref<const Eigen::MatrixXd> block = all.block(2, 1, 3, 30);
  Eigen::VectorXd a = Eigen::VectorXd::Zero(32), b = a;
  Eigen::Ref<Eigen::VectorXd> first = a.segment(1, 30), second = b.segment(1, 30);
  apply(model, block, first);
  inlay::launch<apply>(model, block, second);
  return a != b || a[1] == 0;
}
