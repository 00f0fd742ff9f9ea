// The sum as an OpenMP loop.
#include "harness/host.hpp"
#include "reduction/flat.hpp"

namespace bench::reduction {
namespace {

float sumOf(const float* values, std::size_t count) {
  float sum = 0;
#pragma omp parallel for simd reduction(+ : sum)
  for (std::size_t i = 0; i < count; ++i) sum += values[i];
  return sum;
}

Contender make(Device device) {
  const std::span<const float> values = noise(device == Device::Gpu ? kGpuCount : kCpuCount);
  return onHost(1, [=](std::span<float> sum) { sum[0] = sumOf(values.data(), values.size()); });
}

const bool kAdded = addContender("reduction", "openmp", make);

}  // namespace
}  // namespace bench::reduction
