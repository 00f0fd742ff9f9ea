// Calls in sizeof, decltype and noexcept never run; discarded calls still do.
// flat
#include <inlay/inlay.hpp>

long long tick(int& n) { return ++n; }
int undefined(int) noexcept;

INLAY_ENTRY_POINT void probe(long long* out) {
  int n = 0;
  out[0] = sizeof(tick(n)) + sizeof(undefined(n));
  decltype(tick(n)) wide = 1;
  out[1] = wide << 40;
  out[2] = noexcept(tick(n)) * 10 + noexcept(undefined(n));
  (void)tick(n);
  static_cast<void>(tick(n) + 1);
  [[maybe_unused]] const long long unused = tick(n);
  out[3] = n;
}
