// Loops whose counters stand directly under a case, or before a label, and must keep their scope.
#include <inlay/inlay.hpp>

int inBody(int n) {
  int sum = 1;
  switch (n % 4) {
    case 1:
      for (int i = 0; i < 2; ++i) sum += inBody(n - 1) + i;
      break;
    case 2:
      for (int i = inBody(n - 1) % 3; i < 4; ++i) sum += i;
    case 3:
      for (int i = 0; i < inBody(n - 1) % 3; ++i) sum *= 2;
      for (int i = 0; i < 3; i += 1 + inBody(n - 2) % 2) sum += i;
  }
  return sum;
}

int lendsCounter(int* above, int n) {
  if (n <= 0) return ++*above;
  int sum = 0;
  switch (n % 2) {
    case 0:
      for (int i = 0; i < 3; ++i) sum += lendsCounter(&i, n - 1);
      break;
    default:
      if (n == 3) goto skipped;
      for (int i = 0; i < 2; ++i) sum += lendsCounter(above, n - 1);
    skipped:
      sum += lendsCounter(above, n - 2);
  }
  return sum;
}

struct Doubler {
  int* target;
  ~Doubler() { *target *= 2; }
};

int extendedInHeader(int n) {
  int sum = 1;
  for (const Doubler& last = Doubler{&sum}; n > 0 && *last.target < 3;) sum += extendedInHeader(n - 1);
  sum += 1;
  return sum + 0;
}

INLAY_ENTRY_POINT void probe(long long* out) {
  for (int n = 0; n < 4; ++n) out[n] = inBody(n);
  int first = 0;
  out[4] = lendsCounter(&first, 5);
  out[5] = extendedInHeader(3);
}
