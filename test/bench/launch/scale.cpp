#include "launch/scale.hpp"

namespace bench::launch {

void scale(const Curve& curve, std::span<const float> in, std::span<float> out) {
  inlay::parallel_for(out.size(), [&](std::size_t i) { out[i] = curve.at(in[i]); });
}

}  // namespace bench::launch
