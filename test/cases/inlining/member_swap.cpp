// Arguments that name members are read before the callee overwrites those members.
// flat
#include <inlay/inlay.hpp>

struct Pair {
  int a, b;
  void set(int first, int second) {
    a = first;
    b = second;
  }
  void setByReference(const int& first, const int& second) {
    a = first;
    b = second;
  }
  void assign(Pair other) {
    a = other.b;
    b = other.a;
  }
};

INLAY_ENTRY_POINT void probe(long long* out) {
  Pair t{1, 2};
  t.set(t.b, t.a);
  out[0] = t.a * 10 + t.b;
  t.assign(t);
  out[1] = t.a * 10 + t.b;
  t.setByReference(t.b, t.a);
  out[2] = t.a * 10 + t.b;
}
