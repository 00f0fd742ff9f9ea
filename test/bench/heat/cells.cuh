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

/// Four neighbouring cells of an insulated plate.
__device__ __forceinline__ void stepFour(int size, int row, int column, const float* now, float* next) {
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

}  // namespace bench::heat
