// Each iteration has a stack of its own, which goes to a different depth and is used again by the next.
#include "logging.hpp"

struct Link {
  int value;
  const Link* up;
};

int subsets(const Link* up, int n, int target) {
  if (n == 0) {
    for (; up; up = up->up) target -= up->value;
    return target == 0;
  }
  const Link taken{n, up};
  return subsets(&taken, n - 1, target) + subsets(up, n - 1, target);
}

Traced logged(Log& log, int n) {
  const Traced own(log, n);
  return {log, n ? logged(log, n - 1).get() + own.get() : 1};
}

int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

INLAY_ENTRY_POINT void probe(long long* out) {
  const int weights[] = {3, 1, 4, 1};
  inlay::parallel_for(16, [&](int i) {
    if (fibonacci(i % 7) == 3) return;
    Log log{out[16 + i]};
    long long sum = subsets(nullptr, i % 6 + 1, i / 2);
    for (int k = 0; k < i % 3; ++k) sum = sum * 100 + logged(log, k + i % 4).get();
    auto walk = [&](auto& self, int n) -> int { return n ? self(self, n - 1) * 2 + weights[(n + i) % 4] : i; };
    out[i] = sum * 1000 + walk(walk, i % 5);
  });
}
