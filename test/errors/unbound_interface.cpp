// An interface with two implementations and no binding is refused, and both are listed.
// unplaced note: Square
// unplaced note: Circle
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

INLAY_ENTRY_POINT void probe(const Shape& shape, long long* out) {
  out[0] = shape.area();  // error: 'Shape'
}
