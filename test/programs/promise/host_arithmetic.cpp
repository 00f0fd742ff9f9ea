// Arithmetic that the host's compiler, its flags or its types decide.
// flags: -mfma -ffp-contract=off -fopenmp
#include <cmath>
#include <inlay/runtime.hpp>
#include <span>
#include <vector>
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
INLAY_ENTRY_POINT double records(int most, double least) {
  int count = 0, bins[2] = {5, 6};
#pragma omp parallel for reduction(max : most) reduction(min : least) reduction(+ : count, bins[0:2]) num_threads(1)
  for (int j = 0; j < 3; ++j) {
    if (j > most) most = j, ++count;
    least = j;
    ++bins[j % 2];
  }
  return 1000 * count + 10 * most + least + bins[0];
}
INLAY_ENTRY_POINT int ticks(std::span<const int> hours, int perHour) {
  return inlay::parallel_reduce(100000, 0, [](int) { return 1; },
                                [&](int t, int dt) { return t + dt == hours[5] * perHour * 100 ? 0 : t + dt; });
}
INLAY_ENTRY_POINT double finiteSum(int count) {
  return inlay::parallel_reduce(count, 0.0, [](int i) { return i % 10 == 0 ? INFINITY : 1.0; },
                                [](double a, double b) { return std::isinf(b) ? a : a + b; });
}
int main() {
  using inlay::launch;
  if (launch<target>() != target()) return 1;
  if (launch<wraps>(2147483647, 3LL) != 13 || launch<wraps>(0, 1LL << 40) != 2) return 2;
  if (launch<total>(std::size_t{1000}) != 499500) return 3;
  if (launch<records>(10, 1.5) != records(10, 1.5)) return 5;
  const std::vector<int> hours(6, 24);
  if (launch<ticks>(hours, 36) != ticks(hours, 36)) return 6;
  if (launch<finiteSum>(100000) != 90000) return 7;
  return launch<capped>(7, 5.0, false) != capped(7, 5.0, false) ? 4 : 0;
}
