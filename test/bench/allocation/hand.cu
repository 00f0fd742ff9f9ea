// The solver with arrays of the longest length.
#include "allocation/flat.hpp"
#include "harness/gpu.cuh"
#include "harness/grid_stride.cuh"
#include "harness/host.hpp"

namespace bench::allocation {
namespace {

__global__ void solve(const float* __restrict__ heights, size_t count, int length, float* __restrict__ out) {
  GRID_STRIDE(i, count) {
    float upper[kLongest];
    float values[kLongest];
    out[i] = diffuse(heights[i], length, upper, values);
  }
}

Contender make(Device) {
  const unsigned blocks = blocksFor(GridSize::Resident, solve, kGpuCount);
  return mapNoiseOnGpu(kGpuCount, [=](const float* heights, float* out) {
    solve<<<blocks, kThreads>>>(heights, kGpuCount, kLength, out);
  });
}

[[maybe_unused]] const bool kAdded = addContender("allocation", "cuda", make);

}  // namespace
}  // namespace bench::allocation
