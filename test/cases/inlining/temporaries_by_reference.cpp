// A temporary bound to a parameter lives while the returned reference is in use.
// flat
#include <inlay/inlay.hpp>

const int& larger(const int& a, const int& b) {
  if (a < b) return b;
  return a;
}

int&& pass(int&& x) {
  x += 1;
  return static_cast<int&&>(x);
}

struct Row {
  int cells[3];
  const int* data() const { return cells; }
};

Row makeRow(int n) {
  Row row{{n, n + 1, n + 2}};
  return row;
}

int last(const int* p) { return p[2]; }

INLAY_ENTRY_POINT void probe(long long* out) {
  int x = 4;
  out[0] = larger(x + 1, 3);
  out[1] = larger(larger(1, x * 3), larger(x, 7));
  out[2] = pass(pass(x + 10));
  out[3] = last(makeRow(x).data());
  out[4] = x > 0 ? larger(x - 9, 2) : larger(8, x);
}
