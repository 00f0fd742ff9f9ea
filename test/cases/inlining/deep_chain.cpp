// Early returns at four depths, each callee inlined several times.
// flat
#include <inlay/inlay.hpp>

int level0(int n) {
  if (n % 2) return n * 3 + 1;
  return n / 2;
}

int level1(int n) {
  for (int i = 0; i < 3; ++i) {
    if ((n = level0(n)) == 1) return i;
  }
  return level0(n);
}

int level2(int n) {
  if (level1(n) < 3) return level1(n + 1);
  while (level1(n) > 20) n /= 2;
  return n;
}

int level3(int n) { return level2(n) > 5 ? level2(level2(n)) : -level2(n); }

INLAY_ENTRY_POINT void probe(long long* out) {
  for (int i = 0; i < 32; ++i) out[i] = level3(i + 1);
}
