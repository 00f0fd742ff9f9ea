// One step on a two-dimensional grid, for any boundary.
#pragma once

#include "heat/flat.hpp"

namespace bench::heat {

template <class Outside>
__device__ __forceinline__ void stepCells(Outside outsideOf, int size, const float* __restrict__ now,
                                          float* __restrict__ next) {
  for (int row = blockIdx.y * blockDim.y + threadIdx.y; row < size; row += gridDim.y * blockDim.y) {
    for (int column = blockIdx.x * blockDim.x + threadIdx.x; column < size;
         column += gridDim.x * blockDim.x) {
      const int i = row * size + column;
      const float outside = outsideOf(now[i]);
      next[i] = relaxed(now[i], row > 0 ? now[i - size] : outside, row < size - 1 ? now[i + size] : outside,
                        column > 0 ? now[i - 1] : outside, column < size - 1 ? now[i + 1] : outside);
    }
  }
}

}  // namespace bench::heat
