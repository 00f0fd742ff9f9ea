// Two sources that define one class differently cannot be linked.
#include <inlay/inlay.hpp>

// note: the other definition is here
struct Point {
  int x, y;
};

int sum(const Point& point);

INLAY_ENTRY_POINT int probe(int x) { return sum(Point{x, 2}); }
