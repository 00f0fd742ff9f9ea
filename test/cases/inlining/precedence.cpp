// A substituted body or argument keeps its grouping, and signs do not fuse into -- or ++.
// flat
#include <inlay/inlay.hpp>

int sum(int a, int b) { return a + b; }
int difference(int a, int b) { return a - b; }
int negated(int a) { return -a; }
int positive(int a) { return +a; }
int choose(bool c, int a, int b) { return c ? a : b; }
int masked(int a) { return a & 6; }
int& at(int* p) { return *p; }
int first(const int* p) { return p[0]; }

INLAY_ENTRY_POINT void probe(long long* out) {
  int x = 5, y = 3, cells[3] = {10, 20, 30};
  out[0] = sum(x, y) * 2;
  out[1] = difference(x, difference(y, 1));
  out[2] = -negated(-x) + negated(-4) + positive(+x);
  out[3] = choose(x > y, 1, 2) + 10;
  out[4] = masked(x | y) == 6;
  at(cells + 1)++;
  out[5] = first(cells + 1);
  out[6] = 100 / sum(x, y) % difference(x, -y);
  out[7] = choose(choose(x < y, 1, 0), x, y) << sum(1, 1);
}
