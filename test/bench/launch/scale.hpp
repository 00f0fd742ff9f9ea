// A kernel with so little to do that launching it is all the cost.
#pragma once

#include <inlay/inlay.hpp>

#include <span>

namespace bench::launch {

struct Curve {
  virtual ~Curve() = default;
  virtual float at(float x) const = 0;
};

struct Line : Curve {
  explicit Line(float slope) : slope(slope) {}
  float at(float x) const override { return slope * x; }
  float slope;
};

INLAY_ENTRY_POINT void scale(const Curve& curve, std::span<const float> in, std::span<float> out);

}  // namespace bench::launch
