// Calls in a loop's condition and step run on every pass, after `continue` too.
// flat
#include <inlay/inlay.hpp>

bool more(int& budget) {
  if (budget <= 0) return false;
  --budget;
  return true;
}

int stride(int i) {
  for (int s = 1; s < 4; ++s) {
    if ((i + s) % 3 == 0) return s;
  }
  return 1;
}

int take(int& n) {
  const int old = n;
  n /= 2;
  return old;
}

INLAY_ENTRY_POINT void probe(long long* out) {
  int budget = 9;
  for (int i = stride(1); more(budget); i += stride(i)) {
    const int stride = i % 2;
    if (stride) continue;
    for (int j = 0; j < 3; ++j) {
      if (j == 1) continue;
      out[0] += i + j;
    }
  }
  int n = 37;
  while (int v = take(n)) {
    if (v % 2 == 0) continue;
    out[1] += v;
  }
  budget = 3;
  do {
    switch (budget) {
      case 2: continue;
      default: ++out[2];
    }
    out[3] += budget;
  } while (more(budget));
}
