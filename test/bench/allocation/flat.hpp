// A tridiagonal solve for each column of a table, with two rows of scratch space.
#pragma once

#ifdef __CUDACC__
#define BENCH_BOTH __host__ __device__
#else
#define BENCH_BOTH
#endif

namespace bench::allocation {

constexpr int kLength = 24;
constexpr int kLongest = 32;  // that the hand-written kernels have room for
constexpr unsigned long kGpuCount = 1UL << 22;
constexpr unsigned long kCpuCount = 1UL << 19;

/// Diffuses a pulse of this height by one implicit step, and returns what is left in the middle.
template <class Row>
BENCH_BOTH float diffuse(float height, int length, Row& upper, Row& values) {
  upper[0] = -1.0F / 3;
  values[0] = height / 3;
  for (int k = 1; k < length; ++k) {
    upper[k] = -1 / (3 + upper[k - 1]);
    values[k] = -(height * static_cast<float>(k) + values[k - 1]) * upper[k];
  }
  for (int k = length - 2; k >= 0; --k) values[k] -= upper[k] * values[k + 1];
  return values[length / 2];
}

}  // namespace bench::allocation
