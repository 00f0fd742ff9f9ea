#include <inlay/inlay.hpp>

#include <new>

struct Pair {
  int first;
  int second;
};

struct Kept {
  explicit Kept(Pair*& next)
      : made(new (next++) Pair{5, next[-1].first}) {}  // error: needs an address that nothing in them can change
  ~Kept() { ++made->first; }

  Pair* made;
};

INLAY_ENTRY_POINT void probe(long long* out) {
  Pair pairs[2] = {};
  Pair* next = pairs;
  out[0] = Kept(next).made->second;
}
