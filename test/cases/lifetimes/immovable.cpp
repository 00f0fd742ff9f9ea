// A result that can be neither copied nor moved, returned from several places.
#include <inlay/inlay.hpp>

struct Pinned {
  const Pinned* self = this;
  int value;
  explicit Pinned(int value) : value(value) {}
  Pinned(const Pinned&) = delete;
};

Pinned make(int n) {
  while (n > 10) {
    if (n % 7 == 0) return Pinned(-n);
    --n;
  }
  return Pinned(n);
}

int consume(Pinned p) { return p.self == &p ? p.value : 0; }

INLAY_ENTRY_POINT void probe(long long* out) {
  const Pinned a = make(16);
  out[0] = a.value;
  out[1] = a.self == &a;
  out[2] = consume(make(12));
}
