// An assert that holds still evaluates its condition once.
// flat
#include <inlay/inlay.hpp>

#include <cassert>

bool count(long long& calls) { return ++calls > 0; }

int half(int n) {
  assert(n % 2 == 0 && "n must be even");
  return n / 2;
}

INLAY_ENTRY_POINT void probe(long long* out) {
  for (int i = 0; i < 3; ++i) {
    assert(count(out[0]));
    out[1] += half(i * 2);
  }
}
