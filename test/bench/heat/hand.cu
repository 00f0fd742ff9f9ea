// The stencil in hand-flattened CUDA.
#include "heat/kernel.cuh"
#include "heat/steps.cuh"

namespace bench::heat {
namespace {

/// Each thread takes four neighbouring cells, so the size must be a multiple of four.
__global__ void byFours(int size, const float* __restrict__ now, float* __restrict__ next) {
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  const int column = 4 * (blockIdx.x * blockDim.x + threadIdx.x);
  if (row >= size || column >= size) return;
  const int i = row * size + column;
  const auto fourAt = [=](int index) { return *reinterpret_cast<const float4*>(now + index); };
  const float4 here = fourAt(i);
  const float4 north = fourAt(row > 0 ? i - size : i);
  const float4 south = fourAt(row < size - 1 ? i + size : i);
  const float west = now[column > 0 ? i - 1 : i];
  const float east = now[column < size - 4 ? i + 4 : i + 3];
  *reinterpret_cast<float4*>(next + i) = {
      relaxed(here.x, north.x, south.x, west, here.y), relaxed(here.y, north.y, south.y, here.x, here.z),
      relaxed(here.z, north.z, south.z, here.y, here.w), relaxed(here.w, north.w, south.w, here.z, east)};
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
