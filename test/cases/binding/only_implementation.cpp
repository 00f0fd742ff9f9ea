// An interface with one concrete implementation needs no binding.
// object: Square
// flat
#include <inlay/inlay.hpp>

struct Shape {
  virtual ~Shape() = default;
  virtual int area(int side) const = 0;
  virtual int corners() const = 0;
};

struct Quadrilateral : Shape {
  int corners() const override { return 4; }
};

struct Square : Quadrilateral {
  int area(int side) const override { return side * side; }
};

INLAY_ENTRY_POINT void probe(const Shape& shape, long long* out) { out[0] = shape.area(shape.corners() + 1); }
