// Mutually recursive functions, with helpers around and inside them that can be inlined.
#include <inlay/inlay.hpp>

int decrement(int n) {
  if (n <= 0) return 0;
  return n - 1;
}

bool isOdd(int n);
bool isEven(int n) { return n == 0 || isOdd(decrement(n)); }
bool isOdd(int n) { return n != 0 && isEven(decrement(n)); }
int parity(int n) { return isEven(n) ? 2 : 1; }

INLAY_ENTRY_POINT void probe(long long* out) {
  for (int i = 0; i < 6; ++i) out[i] = parity(i);
}
