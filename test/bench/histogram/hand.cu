// The histogram with a copy of the bins in each block's shared memory.
#include "harness/gpu.cuh"
#include "harness/grid_stride.cuh"
#include "histogram/flat.hpp"

namespace bench::histogram {
namespace {

__global__ void countKeys(const int* __restrict__ keys, size_t count, int* bins) {
  __shared__ int own[kBins];
  for (unsigned bin = threadIdx.x; bin < kBins; bin += blockDim.x) own[bin] = 0;
  __syncthreads();
  GRID_STRIDE(i, count) atomicAdd(&own[keys[i]], 1);
  __syncthreads();
  for (unsigned bin = threadIdx.x; bin < kBins; bin += blockDim.x) atomicAdd(&bins[bin], own[bin]);
}

Contender make(Device device) {
  const DeviceArray<int> keys{std::span<const int>(keysFor(device))};
  const DeviceArray<int> totals(kBins);
  const unsigned blocks = blocksFor(GridSize::Resident, countKeys, keys.size());
  return counting([=](std::span<int> bins) {
    totals.upload(bins.data());
    countKeys<<<blocks, kThreads>>>(keys.data(), keys.size(), totals.data());
    totals.download(bins.data());
  });
}

[[maybe_unused]] const bool kAdded = addContender("histogram", "cuda", make);

}  // namespace
}  // namespace bench::histogram
