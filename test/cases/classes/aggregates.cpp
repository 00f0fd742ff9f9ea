// Aggregates: nested, partial, designated and parenthesised initialisers; copies are deep.
// flat
#include <inlay/inlay.hpp>

struct Inner {
  int a, b = 7;
};
struct Outer {
  Inner inner;
  int values[3];
  double scale = inner.a * 0.5;
};

long long digest(Outer o) {
  o.values[0] += 1;
  return o.inner.a + o.inner.b * 10 + o.values[0] * 100 + o.values[2] * 1000 +
         static_cast<int>(o.scale * 20000);
}

INLAY_ENTRY_POINT void probe(long long* out) {
  const Outer full{{1, 2}, {3, 4, 5}, 6};
  const Outer designated{.inner = {.a = 3}, .values = {1}};
  const Outer empty{};
  Outer copy = full;
  copy.values[2] = 9;
  out[0] = digest(full);
  out[1] = digest(designated);
  out[2] = digest(empty);
  out[3] = digest(copy);
  copy = designated;
  copy.inner = Inner(4, 5);
  out[4] = digest(copy);
}
