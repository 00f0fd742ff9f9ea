// The last steps of a hand-written sum.
#pragma once

#include "harness/gpu.cuh"

namespace bench {

/// The sum over a block of kThreads, in its thread 0. T{} must be neutral.
template <class T, class Add>
__device__ T blockSum(T value, Add add) {
  __shared__ T warps[kThreads / 32];
  for (int offset = 16; offset > 0; offset /= 2) value = add(value, __shfl_down_sync(~0U, value, offset));
  __syncthreads();  // an earlier call may still be reading
  if (threadIdx.x % 32 == 0) warps[threadIdx.x / 32] = value;
  __syncthreads();
  if (threadIdx.x == 0) {
    for (unsigned i = 1; i < kThreads / 32; ++i) value = add(value, warps[i]);
  }
  return value;
}

}  // namespace bench
