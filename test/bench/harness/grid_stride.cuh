// The usual loop of a hand-written kernel.
#pragma once

#define GRID_STRIDE(i, count)                                                 \
  for (size_t i = size_t(blockIdx.x) * blockDim.x + threadIdx.x; i < (count); \
       i += size_t(gridDim.x) * blockDim.x)
