// Locals that inlining adds under a case label or after a goto are not jumped past.
// flat
#include <inlay/inlay.hpp>

int cube(int n) {
  const int square = n * n;
  return square * n;
}

INLAY_ENTRY_POINT void probe(long long* out) {
  for (int i = 0; i < 4; ++i) {
    switch (cube(i) % 5) {
      case 0: out[i] = cube(i + 1); break;
      case 1: out[i] = cube(i + 2); [[fallthrough]];
      case 3: out[i] += cube(i + 3); break;
      default: out[i] = -cube(i);
    }
  }
  if (out[0] == 1) goto skip;
  out[4] = cube(static_cast<int>(out[1]));
skip:
  out[5] = cube(static_cast<int>(out[0]) + 1);
}
