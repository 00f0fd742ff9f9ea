// The filter in hand-flattened CUDA.
#include "filter/flat.hpp"
#include "harness/gpu.cuh"
#include "harness/grid_stride.cuh"

namespace bench::filter {
namespace {

__global__ void convolve(int taps, const float* __restrict__ in, float* __restrict__ out, size_t count) {
  GRID_STRIDE(i, count) {
    float sum = 0;
    for (int k = 0; k < taps; ++k) sum += in[k] * in[i + k];
    out[i] = sum;
  }
}

Contender make(GridSize size) {
  const unsigned blocks = blocksFor(size, convolve, kGpuCount);
  return mapNoiseOnGpu(kGpuCount, [=](const float* in, float* out) {
    convolve<<<blocks, kThreads>>>(kTaps, in, out, kGpuCount - kTaps);
  });
}

[[maybe_unused]] const bool kAdded = addWithBothGrids("filter", "cuda", make);

}  // namespace
}  // namespace bench::filter
