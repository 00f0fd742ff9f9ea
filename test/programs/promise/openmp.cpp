// Directives whose loss would change the result, in each form that they take.
// flags: -fopenmp -ffp-contract=off
#include <inlay/runtime.hpp>
#include <omp.h>
#include <algorithm>
#include <span>
#include <vector>
#define ATOMIC _Pragma("omp atomic")
INLAY_ENTRY_POINT void tickets(std::span<int> counter, std::span<int> out, std::span<double> product) {
  inlay::parallel_for(out.size(), [&](std::size_t i) {
    int ticket;
#pragma omp atomic capture
    ticket = counter[0]++;
    out[ticket] = 1;
#pragma omp atomic \
    capture
    {
      counter[1] = counter[1] * 3;
      ticket = counter[1];
    }
    ATOMIC product[0] *= i % 100 == 0 ? 2 : 1;
    if (i % 2 == 0)
#pragma omp critical
    {
      counter[2] = std::max(counter[2], int(i));
    }
  });
}
INLAY_ENTRY_POINT void keepOdd(std::span<int> count, std::span<int> kept) {
  inlay::parallel_for(kept.size(), [&](int i) {
#pragma omp critical(list)
    if (i % 2 == 1) kept[count[0]++] = i;
  });
}
INLAY_ENTRY_POINT int privates(std::span<int> v) {
  int i = -1, scratch = 7, offset = 3, last = 0, sum = 0;
#pragma omp parallel for private(scratch) firstprivate(offset), lastprivate(last) reduction(+ : sum) schedule(static)
  for (i = 0; i < int(v.size()); ++i) {
    scratch = 2 * i;
    last = v[i] = [&] { return scratch + offset; }();
    sum += last;
    if (i + 1 == int(v.size())) offset = 50;
  }
#pragma omp parallel
  {
    int own = 1;
#pragma omp for
    for (int k = 0; k < 2; ++k) v[k] += own;
  }
  return i + 10 * scratch + 100 * offset + 1000 * last + 100000 * sum;
}
int main() {
  std::vector<int> counter = {0, 0, 0}, launchedCounter = counter, a(3000), b = a, c(6), d = c;
  std::vector<double> product = {1}, launchedProduct = product;
  tickets(counter, a, product);
  inlay::launch<tickets>(launchedCounter, b, launchedProduct);
  counter[0] = launchedCounter[0] = 0;
  keepOdd(counter, a);
  inlay::launch<keepOdd>(launchedCounter, b);
  const bool same = privates(c) == inlay::launch<privates>(d);
  return !same || counter != launchedCounter || a != b || product != launchedProduct || c != d;
}
