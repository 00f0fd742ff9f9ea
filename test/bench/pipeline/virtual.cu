// The pipeline with CUDA's own virtual calls.
#include "harness/gpu.cuh"
#include "harness/grid_stride.cuh"
#include "pipeline/flat.hpp"

namespace bench::pipeline {
namespace {

struct Stage {
  __device__ virtual float apply(float x) const = 0;
};

struct Affine : Stage {
  __device__ Affine(float scale, float offset) : scale(scale), offset(offset) {}
  __device__ float apply(float x) const override { return scale * x + offset; }
  float scale, offset;
};

struct Rectifier : Stage {
  __device__ explicit Rectifier(float leak) : leak(leak) {}
  __device__ float apply(float x) const override { return x > 0 ? x : leak * x; }
  float leak;
};

struct Cubic : Stage {
  __device__ Cubic(float linear, float cubic) : linear(linear), cubic(cubic) {}
  __device__ float apply(float x) const override { return x * (linear + cubic * x * x); }
  float linear, cubic;
};

struct Clamp : Stage {
  __device__ Clamp(float low, float high) : low(low), high(high) {}
  __device__ float apply(float x) const override { return x < low ? low : high < x ? high : x; }
  float low, high;
};

struct Chain : Stage {
  __device__ Chain(const Stage* first, const Stage* second) : first(first), second(second) {}
  __device__ float apply(float x) const override { return second->apply(first->apply(x)); }
  const Stage *first, *second;
};

__global__ void build(const Stage** stage, Settings s) {
  *stage = new Chain(new Chain(new Affine(s.scale, s.offset), new Rectifier(s.leak)),
                     new Chain(new Cubic(s.linear, s.cubic), new Clamp(s.low, s.high)));
}

__global__ void process(const Stage* stage, const float* __restrict__ in, float* __restrict__ out,
                        size_t count) {
  GRID_STRIDE(i, count) out[i] = stage->apply(in[i]);
}

Contender make(GridSize size) {
  const Stage* stage = buildOnGpu(build, Settings());
  const unsigned blocks = blocksFor(size, process, kGpuCount);
  return mapNoiseOnGpu(kGpuCount, [=](const float* in, float* out) {
    process<<<blocks, kThreads>>>(stage, in, out, kGpuCount);
  });
}

[[maybe_unused]] const bool kAdded = addWithBothGrids("pipeline", "virtual", make);

}  // namespace
}  // namespace bench::pipeline
