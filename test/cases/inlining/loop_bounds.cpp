// Loops with constant bounds keep their exact comparison, with or without #pragma unroll.
// flags: -Wno-unknown-pragmas
// flat
#include <inlay/inlay.hpp>

template <int N>
int inclusive() {
  int sum = 0;
#pragma unroll
  for (int i = 0; i <= N; ++i) sum += i;
  return sum;
}

int downwards(int n) {
  int sum = 0;
#pragma unroll 2
  for (int i = n; i >= 0; i -= 2) sum = sum * 10 + i;
  return sum;
}

INLAY_ENTRY_POINT void probe(long long* out) {
  out[0] = inclusive<4>();
  out[1] = inclusive<0>();
  out[2] = downwards(6);
  for (unsigned i = 3; i-- > 0;) out[3] = out[3] * 10 + i + 1;
  for (int i = 0; i != 9; i += 3) ++out[4];
}
