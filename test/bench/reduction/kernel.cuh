// A hand-written sum in two passes. Like CUB's, and unlike inlay's, it needs a commutative operation.
#pragma once

#include "harness/block_sum.cuh"
#include "harness/gpu.cuh"
#include "harness/grid_stride.cuh"
#include "harness/host.hpp"
#include "reduction/flat.hpp"

namespace bench::reduction {

template <class Add>
__global__ void sumEachBlock(Add add, const float4* __restrict__ values, size_t count, float* sums) {
  float sum = 0;
#pragma unroll 4
  GRID_STRIDE(i, count) {
    const float4 v = values[i];
    sum = add(sum, add(add(v.x, v.y), add(v.z, v.w)));
  }
  sum = blockSum(sum, add);
  if (threadIdx.x == 0) sums[blockIdx.x] = sum;
}

template <class Add>
Contender sumInTwoPasses(Add add) {
  static_assert(kGpuCount % 4 == 0);
  const unsigned blocks = blocksFor(GridSize::Resident, sumEachBlock<Add>, kGpuCount / 4);
  const DeviceArray<float> values(noise(kGpuCount));
  const DeviceArray<float> partial((blocks + 3) / 4 * 4);
  const DeviceArray<float> total(1);
  return onHost(1, [=](std::span<float> sum) {
    sumEachBlock<<<blocks, kThreads>>>(add, reinterpret_cast<const float4*>(values.data()), kGpuCount / 4,
                                       partial.data());
    sumEachBlock<<<1, kThreads>>>(add, reinterpret_cast<const float4*>(partial.data()), partial.size() / 4,
                                  total.data());
    total.download(sum.data());
  });
}

}  // namespace bench::reduction
