// Writes to a by-value parameter, direct or through its address, never reach the argument.
// flat
#include <inlay/inlay.hpp>

int digits(int n) {
  int count = 0;
  while (n) {
    n /= 10;
    ++count;
  }
  return count;
}

void zero(int* p) { *p = 0; }

int cleared(int n) {
  zero(&n);
  return n + 1;
}

int length(const char* text) {
  int n = 0;
  while (*text++) ++n;
  return n;
}

bool same(int copy, const int* original) { return &copy == original; }

INLAY_ENTRY_POINT void probe(long long* out) {
  int n = 12345;
  const char* text = "four";
  for (int i = 0; i < 2; ++i) {
    out[i] = digits(n) * 100 + digits(42) * 10 + cleared(n);
    out[2 + i] = length(text);
  }
  out[4] = same(n, &n);
  out[5] = n + *text;
}
