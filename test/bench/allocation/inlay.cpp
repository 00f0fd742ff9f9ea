// The solver with vectors whose length is an argument.
#include <inlay/runtime.hpp>

#include "allocation/flat.hpp"
#include "harness/buffers.hpp"

namespace bench::allocation {

INLAY_ENTRY_POINT void solve(std::span<const float> heights, int length, std::span<float> out) {
  inlay::parallel_for(out.size(), [&](std::size_t i) {
    std::vector<float> upper(length);
    std::vector<float> values(length);
    out[i] = diffuse(heights[i], length, upper, values);
  });
}

namespace {

Contender make(Device device) {
  return mapNoise(device, device == Device::Gpu ? kGpuCount : kCpuCount,
                  [](const auto& heights, auto& out) { inlay::launch<solve>(heights, kLength, out); });
}

const bool kAdded = addWorkload("allocation", {}) && addContender("allocation", "inlay", make);

}  // namespace
}  // namespace bench::allocation
