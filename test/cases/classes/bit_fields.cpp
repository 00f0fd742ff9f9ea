// Bit-fields truncate, extend their sign, promote to int, and bind to references only as copies.
// flat
#include <inlay/inlay.hpp>

struct Header {
  unsigned version : 3;
  int delta : 5;
  unsigned : 0;
  bool flag : 1;
  unsigned long long wide : 40 = 1;
};

int observe(const unsigned& seen, Header& h) {
  h.version = 1;
  return static_cast<int>(seen);
}

int negate(int n) { return -n; }

INLAY_ENTRY_POINT void probe(long long* out) {
  Header h{7, -3, true};
  int large = 29;
  out[0] = ++h.version;
  out[1] = h.delta = large;
  out[2] = h.version - 1;
  h.version += 13;
  out[3] = observe(h.version, h);
  h.wide -= 2;
  out[4] = h.wide;
  out[5] = negate(h.delta) + h.flag + sizeof(Header);
}
