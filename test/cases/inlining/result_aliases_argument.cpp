// The result is built apart from the variable that it is assigned to and that the callee still reads.
// flat
#include <inlay/inlay.hpp>

struct Point {
  int x, y;
};

Point rotated(const Point& p) {
  Point result;
  result.x = -p.y;
  result.y = p.x;
  return result;
}

int sumBelow(const int& n) {
  int sum = 0;
  for (int i = 0; i < n; ++i) sum += i;
  return sum;
}

INLAY_ENTRY_POINT void probe(long long* out) {
  Point p{1, 2};
  p = rotated(p);
  out[0] = p.x * 10 + p.y;
  p = rotated(rotated(p));
  out[1] = p.x * 10 + p.y;
  int n = 5;
  n = sumBelow(n);
  out[2] = n;
}
