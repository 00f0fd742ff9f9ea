// Default arguments are evaluated at each call, with the names visible at their declaration.
// flat
#include <inlay/inlay.hpp>

constexpr int base = 10;
int offset(int n = base) { return n + 1; }
int total(int a, int b = offset(), int c = offset(base * 2)) { return a + b + c; }

struct Options {
  int step = 2;
};
int stepped(int n, const Options& options = {}) { return n * options.step; }

int consume(Options&& options = Options{}) { return ++options.step; }

INLAY_ENTRY_POINT void probe(long long* out) {
  const int base = 1000;
  out[0] = total(base);
  out[1] = total(1, 2);
  out[2] = stepped(4) + stepped(4, {5});
  for (int i = 0; i < 2; ++i) out[3 + i] = consume();
}
