// The stencil with CUDA's own virtual calls.
#include "heat/cells.cuh"
#include "heat/steps.cuh"

namespace bench::heat {
namespace {

struct Boundary {
  __device__ virtual float outside(float inside) const = 0;
};

struct Insulated : Boundary {
  __device__ float outside(float inside) const override { return inside; }
};

__global__ void build(const Boundary** boundary) { *boundary = new Insulated; }

__global__ void step(const Boundary* boundary, int size, const float* __restrict__ now,
                     float* __restrict__ next) {
  stepCells([=](float inside) { return boundary->outside(inside); }, size, now, next);
}

Factory tiled(Tiling tiling) {
  return [=](Device) {
    const Boundary* boundary = buildOnGpu(build);
    return stepOnGpu([=](const float* now, float* next) {
      step<<<tiling.blocks, tiling.threads>>>(boundary, kGpuSize, now, next);
    });
  };
}

[[maybe_unused]] const bool kAdded = addContender("heat", "virtual/full grid", tiled({1, 1})) &&
                                     addContender("heat", "virtual/8 rows each", tiled({8, 1}));

}  // namespace
}  // namespace bench::heat
