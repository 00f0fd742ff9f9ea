// One pointer cannot hold either of two classes.
#include <inlay/inlay.hpp>

struct Shape {
  virtual ~Shape() = default;
  virtual int area() const = 0;
};

struct Square : Shape {
  int area() const override { return 4; }
};

struct Circle : Shape {
  int area() const override { return 3; }
};

INLAY_ENTRY_POINT int probe(bool round) {
  Square square;
  Circle circle;
  const Shape* shape = &square;
  if (round) shape = &circle;  // error: this may be a 'Square' or a 'Circle'
  return shape->area();
}
