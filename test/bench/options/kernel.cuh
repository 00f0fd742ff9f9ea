// The hand-written sum over the paths, for any way of pricing one.
#pragma once

#include "harness/block_sum.cuh"
#include "harness/gpu.cuh"
#include "harness/grid_stride.cuh"
#include "harness/host.hpp"
#include "options/flat.hpp"

namespace bench::options {

template <class Pricer>
__global__ void simulate(Pricer pricer, int paths, Moments* total) {
  Moments mine;
  GRID_STRIDE(path, paths) {
    const double paid = pricer(static_cast<int>(path));
    mine.sum += paid;
    mine.squares += paid * paid;
  }
  const auto add = [](double a, double b) { return a + b; };
  mine = {blockSum(mine.sum, add), blockSum(mine.squares, add)};
  if (threadIdx.x == 0) {
    atomicAdd(&total->sum, mine.sum);
    atomicAdd(&total->squares, mine.squares);
  }
}

template <class Pricer>
Contender priceOnGpu(GridSize size, Pricer pricer) {
  const unsigned blocks = blocksFor(size, simulate<Pricer>, kGpuPaths);
  const DeviceArray<Moments> total(1);
  return onHost(2, [=](std::span<float> out) {
    CHECK_CUDA(cudaMemsetAsync(total.data(), 0, sizeof(Moments)));
    simulate<<<blocks, kThreads>>>(pricer, kGpuPaths, total.data());
    Moments moments;
    total.download(&moments);
    writeEstimate(moments, kGpuPaths, out);
  });
}

}  // namespace bench::options
