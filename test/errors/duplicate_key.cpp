// A key that appears twice is refused, so that neither silently wins.
// config: bindings:
// config:   Shape: Square
// config:   Shape: Circle  # error: duplicate key 'Shape'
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

INLAY_ENTRY_POINT int probe(const Shape& shape) { return shape.area(); }
