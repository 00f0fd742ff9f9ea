// The hand-written kernel that does what inlay's does: any size, on any grid.
#pragma once

#include "harness/grid_stride.cuh"
#include "ode/flat.hpp"

namespace bench::ode {

__global__ void byHand(Settings settings, const float* __restrict__ start, float* __restrict__ end,
                       size_t count) {
  GRID_STRIDE(i, count) {
    float x = start[i];
    float v = 0;
    for (int step = 0; step < settings.steps; ++step) advance(settings, x, v);
    end[i] = x;
  }
}

}  // namespace bench::ode
