// The stages of the pipeline, behind one interface.
#pragma once

#include <algorithm>
#include <memory>
#include <utility>

namespace bench::pipeline {

struct Stage {
  virtual ~Stage() = default;
  virtual float apply(float x) const = 0;
};

struct Affine : Stage {
  Affine(float scale, float offset) : scale(scale), offset(offset) {}
  float apply(float x) const override { return scale * x + offset; }
  float scale, offset;
};

struct Rectifier : Stage {
  explicit Rectifier(float leak) : leak(leak) {}
  float apply(float x) const override { return x > 0 ? x : leak * x; }
  float leak;
};

struct Cubic : Stage {
  Cubic(float linear, float cubic) : linear(linear), cubic(cubic) {}
  float apply(float x) const override { return x * (linear + cubic * x * x); }
  float linear, cubic;
};

struct Clamp : Stage {
  Clamp(float low, float high) : low(low), high(high) {}
  float apply(float x) const override { return std::clamp(x, low, high); }
  float low, high;
};

struct Chain : Stage {
  Chain(std::shared_ptr<Stage> first, std::shared_ptr<Stage> second)
      : first(std::move(first)), second(std::move(second)) {}
  float apply(float x) const override { return second->apply(first->apply(x)); }
  std::shared_ptr<Stage> first, second;
};

}  // namespace bench::pipeline
