// The pipeline as a user of inlay would write it.
#include <inlay/runtime.hpp>

#include <memory>
#include <span>

#include "harness/buffers.hpp"
#include "pipeline/flat.hpp"
#include "pipeline/stages.hpp"

namespace bench::pipeline {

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
