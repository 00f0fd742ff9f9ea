// The filter as a hand-flattened OpenMP loop.
#include <algorithm>

#include "filter/flat.hpp"
#include "harness/host.hpp"

namespace bench::filter {
namespace {

/// Vectors of neighbouring outputs take each tap together.
void convolve(int taps, const float* in, float* out, std::size_t count) {
  constexpr std::size_t kBlock = 32;
  static_assert((kCpuCount - kTaps) % kBlock == 0 && (kGpuCount - kTaps) % kBlock == 0);
#pragma omp parallel for
  for (std::size_t first = 0; first < count; first += kBlock) {
    float sums[kBlock] = {};
    for (int k = 0; k < taps; ++k) {
#pragma omp simd
      for (std::size_t i = 0; i < kBlock; ++i) sums[i] += in[k] * in[first + i + k];
    }
    std::copy_n(sums, kBlock, out + first);
  }
}

Contender make(Device device) {
  const std::span<const float> in = noise(device == Device::Gpu ? kGpuCount : kCpuCount);
  return onHost(in.size(), [in, taps = kTaps](std::span<float> out) {
    convolve(taps, in.data(), out.data(), out.size() - taps);
  });
}

const bool kAdded = addContender("filter", "openmp", make);

}  // namespace
}  // namespace bench::filter
