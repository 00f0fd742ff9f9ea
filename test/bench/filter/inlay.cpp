// The filter as a plain loop.
#include <inlay/runtime.hpp>

#include "filter/flat.hpp"
#include "harness/buffers.hpp"

namespace bench::filter {

INLAY_ENTRY_POINT void convolve(int taps, std::span<const float> in, std::span<float> out) {
  inlay::parallel_for(out.size() - taps, [&](std::size_t i) {
    float sum = 0;
    for (int k = 0; k < taps; ++k) sum += in[k] * in[i + k];
    out[i] = sum;
  });
}

namespace {

Contender make(Device device) {
  return mapNoise(device, device == Device::Gpu ? kGpuCount : kCpuCount,
                  [](const auto& in, auto& out) { inlay::launch<convolve>(kTaps, in, out); });
}

const bool kAdded = addWorkload("filter", {}) && addContender("filter", "inlay", make);

}  // namespace
}  // namespace bench::filter
