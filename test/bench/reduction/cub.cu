// The sum by CUB, with its scratch memory kept between calls.
#include <cub/device/device_reduce.cuh>

#include "harness/gpu.cuh"
#include "harness/host.hpp"
#include "reduction/flat.hpp"

namespace bench::reduction {
namespace {

Contender make(Device) {
  constexpr int kCount = kGpuCount;
  const DeviceArray<float> values(noise(kCount));
  const DeviceArray<float> total(1);
  std::size_t needed = 0;
  CHECK_CUDA(cub::DeviceReduce::Sum(nullptr, needed, values.data(), total.data(), kCount));
  const DeviceArray<char> scratch(needed);
  return onHost(1, [=](std::span<float> sum) {
    std::size_t bytes = scratch.size();
    CHECK_CUDA(cub::DeviceReduce::Sum(scratch.data(), bytes, values.data(), total.data(), kCount));
    total.download(sum.data());
  });
}

[[maybe_unused]] const bool kAdded = addContender("reduction", "cub", make);

}  // namespace
}  // namespace bench::reduction
