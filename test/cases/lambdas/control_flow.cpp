// A return in a lambda leaves only the lambda, also inside another function's loop.
// flat
#include <inlay/inlay.hpp>

template <class F>
int firstMatch(int n, F matches) {
  for (int i = 0; i < n; ++i) {
    if (matches(i)) return i;
  }
  return -1;
}

INLAY_ENTRY_POINT void probe(long long* out) {
  for (int i = 0; i < 5; ++i) {
    const int limit = [&] {
      if (i == 0) return 0;
      for (int k = 1;; k *= 2) {
        if (k > i) return k;
      }
    }();
    out[i] = firstMatch(limit, [&](int a) {
      if (a < 2) return false;
      return firstMatch(a, [=](int b) { return a * b == i * 2; }) >= 0;
    });
  }
}
