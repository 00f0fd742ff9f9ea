// A pointer to a data member must always select the same one.
#include <inlay/inlay.hpp>

struct Point {
  int x, y;
};

INLAY_ENTRY_POINT int probe(Point point, bool across) {
  int Point::* axis = across ? &Point::x : &Point::y;  // error: either of two data members
  return point.*axis;
}
