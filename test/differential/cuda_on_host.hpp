// Enough of CUDA to build a generated .cu for the host. It shares nothing with inlay's runtime, so a
// fault there cannot hide one in the transpiler.
#pragma once

#include <assert.h>
#include <math.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <new>

#define __global__
#define __device__
#define __host__
#define __constant__
#define __shared__ thread_local
#define __forceinline__ inline
#define __grid_constant__
#define __launch_bounds__(...)
#define __noinline__
#define __align__(n) alignas(n)
#define __trap abort
#define __ldg(p) (*(p))
#define __popc __builtin_popcount
#define __popcll __builtin_popcountll
#define __ffs __builtin_ffs
#define __ffsll __builtin_ffsll

inline int __clz(int x) { return x ? __builtin_clz(x) : 32; }
inline int __clzll(long long x) { return x ? __builtin_clzll(x) : 64; }
inline int __float_as_int(float x) { return __builtin_bit_cast(int, x); }
inline unsigned __float_as_uint(float x) { return __builtin_bit_cast(unsigned, x); }
inline float __int_as_float(int x) { return __builtin_bit_cast(float, x); }
inline float __uint_as_float(unsigned x) { return __builtin_bit_cast(float, x); }
inline long long __double_as_longlong(double x) { return __builtin_bit_cast(long long, x); }
inline double __longlong_as_double(long long x) { return __builtin_bit_cast(double, x); }

inline float __fmul_rn(float a, float b) { return a * b; }
inline double __dmul_rn(double a, double b) { return a * b; }
// Only so that whole programs compile.
inline unsigned __shfl_down_sync(unsigned /*mask*/, unsigned value, unsigned /*distance*/) { return value; }
#define INLAY_FAILED false
inline void __threadfence() {}
inline void __syncthreads() {}

#define ATOMIC(name, next, ...)                                       \
  template <class T>                                                  \
  T name(T* place, __VA_ARGS__ __VA_OPT__(, ) decltype(+T()) value) { \
    const T old = *place;                                             \
    *place = next;                                                    \
    return old;                                                       \
  }
ATOMIC(atomicAdd, old + value)
ATOMIC(atomicAnd, old& value)
ATOMIC(atomicOr, old | value)
ATOMIC(atomicXor, old ^ value)
ATOMIC(atomicMin, value < old ? value : old)
ATOMIC(atomicMax, value > old ? value : old)
ATOMIC(atomicCAS, old == expected ? value : old, decltype(+T()) expected)
#undef ATOMIC

static struct {
  unsigned x, y, z;
} threadIdx, blockIdx, blockDim{1, 1, 1}, gridDim{1, 1, 1};
static const int warpSize = 32;

// Runs the grid's threads one after another and prints `out` as the reference does.
inline void launchOnHost(void (*kernel)(long long*), unsigned blocks, unsigned threads, unsigned rows = 1) {
  long long out[32] = {};
  gridDim.x = blocks;
  blockDim.x = threads;
  blockDim.y = rows;
  for (blockIdx.x = 0; blockIdx.x < blocks; ++blockIdx.x) {
    for (threadIdx.y = 0; threadIdx.y < rows; ++threadIdx.y) {
      for (threadIdx.x = 0; threadIdx.x < threads; ++threadIdx.x) kernel(out);
    }
  }
  for (int i = 0; i < 32; ++i) printf("\nout[%d] = %lld", i, out[i]);
}
