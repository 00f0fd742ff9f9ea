// The solver with arrays of the longest length.
#include "allocation/flat.hpp"
#include "harness/host.hpp"

namespace bench::allocation {
namespace {

void solve(const float* heights, int length, std::span<float> out) {
#pragma omp parallel for
  for (std::size_t i = 0; i < out.size(); ++i) {
    float upper[kLongest];
    float values[kLongest];
    out[i] = diffuse(heights[i], length, upper, values);
  }
}

volatile int length = kLength;  // so that it is known only at run time, as it is to inlay

Contender make(Device device) {
  const std::span<const float> in = noise(device == Device::Gpu ? kGpuCount : kCpuCount);
  return onHost(in.size(), [=](std::span<float> out) { solve(in.data(), length, out); });
}

const bool kAdded = addContender("allocation", "openmp", make);

}  // namespace
}  // namespace bench::allocation
