// The pipeline through inlay::map, which has 16-byte accesses.
#include <inlay/runtime.hpp>

#include "harness/buffers.hpp"
#include "pipeline/flat.hpp"
#include "pipeline/stages.hpp"

namespace bench::pipeline {

struct Stages {
  float operator()(float x) const { return clamp.apply(cubic.apply(rectifier.apply(affine.apply(x)))); }

  Affine affine;
  Rectifier rectifier;
  Cubic cubic;
  Clamp clamp;
};

namespace {

Contender make(Device device) {
  const Settings s;
  const Stages stages{{s.scale, s.offset}, Rectifier(s.leak), {s.linear, s.cubic}, {s.low, s.high}};
  return mapNoise(device, device == Device::Gpu ? kGpuCount : kCpuCount,
                  [=](const auto& in, auto& out) { inlay::map(in, out, stages); });
}

const bool kAdded = addContender("pipeline", "map", make);

}  // namespace
}  // namespace bench::pipeline
