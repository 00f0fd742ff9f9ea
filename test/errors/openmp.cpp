// The directives that one thread cannot follow.
// flags: -fopenmp
#include <inlay/inlay.hpp>

INLAY_ENTRY_POINT void probe(int* out, int n) {
#pragma omp parallel  // error: every thread of OpenMP's team runs this block
  {
#pragma omp atomic
    ++out[0];
  }
#pragma omp task  // error: OpenMP's 'task' is not supported
  ++n;
#pragma omp for  // error: a team that the caller may have started
  for (int i = 0; i < n; ++i) out[i] = i;
#pragma omp simd linear(n)  // error: OpenMP's 'linear' is not supported
  for (int i = 0; i < 4; ++i) out[i] = n;
}

INLAY_ENTRY_POINT int readsSection(int limit) {
  int sums[2] = {10, 20};
#pragma omp parallel for reduction(+ : sums[0:2])
  for (int j = 0; j < 3; ++j)
    if (sums[j % 2] < limit) sums[j % 2] += j;  // error: the device cannot make OpenMP's private copy of 'sums'
  return sums[0];
}

#pragma omp declare reduction(wrapped : int : omp_out = (omp_out + omp_in) % 1000)
INLAY_ENTRY_POINT int declared(int sum) {
#pragma omp parallel for reduction(wrapped : sum)
  for (int j = 0; j < 3; ++j) sum += 800;  // error: the device cannot make OpenMP's private copy of 'sum'
  return sum;
}
