// A by-value parameter keeps its value when the original changes through a pointer, member or capture.
// flat
#include <inlay/inlay.hpp>

int viaPointer(int copy, int* p) {
  *p = 0;
  return copy;
}

struct Handle {
  int* target;
  int clear(int copy) const {
    *target = -1;
    return copy;
  }
};

template <class F>
int viaCallback(int copy, F callback) {
  callback();
  return copy;
}

long long viaOutput(long long copy, long long* data, int i) {
  data[i] = 99;
  return copy;
}

INLAY_ENTRY_POINT void probe(long long* out) {
  int a = 1, b = 2, c = 3;
  out[0] = viaPointer(a, &a);
  const Handle handle{&b};
  out[1] = handle.clear(b);
  out[2] = viaCallback(c, [&] { c = 30; });
  out[3] = viaOutput(out[2], out, a + 2);
  out[4] = a + b + c;
}
