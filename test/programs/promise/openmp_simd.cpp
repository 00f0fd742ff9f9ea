// This flag has the host's compiler follow `simd`, and no other directive.
// flags: -fopenmp-simd
#include <inlay/runtime.hpp>
#include <span>
#include <vector>
INLAY_ENTRY_POINT void last(std::span<int> out) {
  int kept = 0, copied = 0;
#pragma omp parallel for private(kept)
  for (int i = 0; i < 10; ++i) kept = i;
#pragma omp parallel for simd firstprivate(copied)
  for (int i = 0; i < 10; ++i) copied += i;
#pragma omp task
  out[0] = kept;
  out[1] = copied;
}
int main() {
  std::vector<int> ordinary(2), launched(2);
  last(ordinary);
  inlay::launch<last>(launched);
  return launched != ordinary || ordinary[0] != 9;
}
