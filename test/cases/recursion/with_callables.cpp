// A lambda that calls itself, and a recursive template that takes a callback.
#include <inlay/inlay.hpp>

template <class F>
void forEachLeaf(int low, int high, F&& visit) {
  if (high - low == 1) return visit(low);
  forEachLeaf((low + high) / 2, high, visit);
  forEachLeaf(low, (low + high) / 2, visit);
}

INLAY_ENTRY_POINT void probe(long long* out) {
  auto fibonacci = [&](auto& self, int n) -> int {
    return n < 2 ? n : self(self, n - 1) + self(self, n - 2);
  };
  out[0] = fibonacci(fibonacci, 10);
  forEachLeaf(1, 6, [&](int leaf) { out[1] = out[1] * 10 + leaf; });
}
