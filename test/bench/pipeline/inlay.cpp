// The pipeline as a user of inlay would write it.
#include <inlay/runtime.hpp>

#include <algorithm>
#include <memory>
#include <span>
#include <utility>

#include "harness/buffers.hpp"
#include "pipeline/flat.hpp"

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

INLAY_ENTRY_POINT void process(const Stage& stage, std::span<const float> in, std::span<float> out) {
  inlay::parallel_for(out.size(), [&](std::size_t i) { out[i] = stage.apply(in[i]); });
}

namespace {

Contender make(Device device) {
  using std::make_shared;
  const Settings s;
  const Chain chain(
      make_shared<Chain>(make_shared<Affine>(s.scale, s.offset), make_shared<Rectifier>(s.leak)),
      make_shared<Chain>(make_shared<Cubic>(s.linear, s.cubic), make_shared<Clamp>(s.low, s.high)));
  return mapNoise(device, device == Device::Gpu ? kGpuCount : kCpuCount,
                  [=](const auto& in, auto& out) { inlay::launch<process>(chain, in, out); });
}

const bool kAdded = addWorkload("pipeline", {.absolute = 1e-5f}) && addContender("pipeline", "inlay", make);

}  // namespace
}  // namespace bench::pipeline
