// What the hand-flattened code needs to serve both CUDA and OpenMP.
#pragma once

#ifdef __CUDACC__
#define BENCH_FLAT __host__ __device__ __forceinline__
#else
#define BENCH_FLAT [[gnu::always_inline]] inline
#endif
