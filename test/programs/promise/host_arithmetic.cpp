// Arithmetic that the host's compiler, its flags or its types decide.
// flags: -mfma -ffp-contract=off -fopenmp
#include <cmath>
#include <inlay/runtime.hpp>
INLAY_ENTRY_POINT int target() {
#ifdef FP_FAST_FMA
  return __BIGGEST_ALIGNMENT__;
#else
  return 0;
#endif
}
INLAY_ENTRY_POINT int wraps(int a, long long b) {
  int sum;
  long long product;
  unsigned difference;
  return __builtin_sadd_overflow(a, 1, &sum) + 2 * __builtin_smulll_overflow(b, b, &product) +
         4 * __builtin_usub_overflow(1, a, &difference) + 8 * (sum < 0);
}
INLAY_ENTRY_POINT int total(std::size_t count) {
  int sum = 0;
  inlay::parallel_for(count, [&](std::size_t i) { sum = sum + i; });
  return sum;
}
INLAY_ENTRY_POINT double capped(int sum, double product, bool all) {
#pragma omp parallel for reduction(+ : sum) reduction(* : product) reduction(&& : all) num_threads(1)
  for (int j = 0; j < 100; ++j) {
    sum += (sum < 10) + all;
    if (product < 9) product *= 2;
  }
  return sum + product + all;
}
int main() {
  using inlay::launch;
  if (launch<target>() != target()) return 1;
  if (launch<wraps>(2147483647, 3LL) != 13 || launch<wraps>(0, 1LL << 40) != 2) return 2;
  if (launch<total>(std::size_t{1000}) != 499500) return 3;
  return launch<capped>(7, 5.0, false) != capped(7, 5.0, false) ? 4 : 0;
}
