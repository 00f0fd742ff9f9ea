// The hand-written kernel that does what inlay's does: any size, on any grid.
#pragma once

#include "heat/cells.cuh"

namespace bench::heat {

__global__ void byHand(int size, const float* __restrict__ now, float* __restrict__ next) {
  stepCells([](float inside) { return inside; }, size, now, next);
}

}  // namespace bench::heat
