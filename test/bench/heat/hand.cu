// The stencil in hand-flattened CUDA.
#include "heat/kernel.cuh"
#include "heat/steps.cuh"

namespace bench::heat {
namespace {

/// Each thread takes four neighbouring cells, so the size must be a multiple of four.
__global__ void byFours(int size, const float* __restrict__ now, float* __restrict__ next) {
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  const int column = 4 * (blockIdx.x * blockDim.x + threadIdx.x);
  if (row < size && column < size) stepFour(size, row, column, now, next);
}

Factory tiled(void (*kernel)(int, const float*, float*), Tiling tiling) {
  return [=](Device) {
    return stepOnGpu([=](const float* now, float* next) {
      kernel<<<tiling.blocks, tiling.threads>>>(kGpuSize, now, next);
    });
  };
}

[[maybe_unused]] const bool kAdded = addContender("heat", "cuda/full grid", tiled(byHand, {1, 1})) &&
                                     addContender("heat", "cuda/8 rows each", tiled(byHand, {8, 1})) &&
                                     addContender("heat", "cuda/float4", tiled(byFours, {1, 4}));

}  // namespace
}  // namespace bench::heat
