// Variables named like the types and functions that an inlined body needs.
// flat
#include <inlay/inlay.hpp>

struct Point {
  int x, y;
};
struct Span {
  int first, last;
};
enum Color { red, green };

int norm(int x, int y) {
  Point p{x, y};
  Color c = green;
  return p.x * p.x + p.y * p.y + c;
}

int width(int n) {
  struct Point {
    long a;
  };
  return Span{1, n}.last + static_cast<int>(Point{3}.a) + static_cast<int>(sizeof(n) / 2);
}

INLAY_ENTRY_POINT void probe(long long* out) {
  const int Point = 2, green = 30, Span = 4, size_t = 5, probe = 6;
  out[0] = norm(Point, green);
  out[1] = width(Span + size_t + probe);
  const int norm = ::norm(1, 1);
  out[2] = norm;
}
