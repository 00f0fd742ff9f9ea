// The pipeline in hand-flattened CUDA.
#include "harness/gpu.cuh"
#include "pipeline/kernel.cuh"

namespace bench::pipeline {
namespace {

__global__ void byFours(Settings s, const float4* __restrict__ in, float4* __restrict__ out, size_t count) {
  GRID_STRIDE(i, count) {
    const float4 v = in[i];
    out[i] = {transform(s, v.x), transform(s, v.y), transform(s, v.z), transform(s, v.w)};
  }
}

Contender makeScalar(GridSize size) {
  const unsigned blocks = blocksFor(size, byHand, kGpuCount);
  return mapNoiseOnGpu(kGpuCount, [=](const float* in, float* out) {
    byHand<<<blocks, kThreads>>>(Settings(), in, out, kGpuCount);
  });
}

Contender makeWide(Device) {
  static_assert(kGpuCount % 4 == 0);
  return mapNoiseOnGpu(kGpuCount, [](const float* in, float* out) {
    byFours<<<blocksToCover(kGpuCount / 4), kThreads>>>(Settings(), reinterpret_cast<const float4*>(in),
                                                        reinterpret_cast<float4*>(out), kGpuCount / 4);
  });
}

[[maybe_unused]] const bool kAdded =
    addWithBothGrids("pipeline", "cuda", makeScalar) && addContender("pipeline", "cuda/float4", makeWide);

}  // namespace
}  // namespace bench::pipeline
