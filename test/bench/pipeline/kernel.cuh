// The hand-written kernel that does what inlay's does: any size, on any grid.
#pragma once

#include "harness/grid_stride.cuh"
#include "pipeline/flat.hpp"

namespace bench::pipeline {

__global__ void byHand(Settings settings, const float* __restrict__ in, float* __restrict__ out,
                       size_t count) {
  GRID_STRIDE(i, count) out[i] = transform(settings, in[i]);
}

}  // namespace bench::pipeline
