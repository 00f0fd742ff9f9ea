// The pipeline as a hand-flattened OpenMP loop.
#include "harness/host.hpp"
#include "pipeline/flat.hpp"

namespace bench::pipeline {
namespace {

void process(Settings settings, const float* in, float* out, std::size_t count) {
#pragma omp parallel for simd firstprivate(settings)
  for (std::size_t i = 0; i < count; ++i) out[i] = transform(settings, in[i]);
}

Contender make(Device device) {
  const std::span<const float> in = noise(device == Device::Gpu ? kGpuCount : kCpuCount);
  return onHost(in.size(), [in, settings = Settings()](std::span<float> out) {
    process(settings, in.data(), out.data(), out.size());
  });
}

const bool kAdded = addContender("pipeline", "openmp", make);

}  // namespace
}  // namespace bench::pipeline
