// An interface with two implementations and no binding is refused, and both are listed.
// unplaced note: under 'bindings'
#include <inlay/inlay.hpp>

struct Shape {
  virtual ~Shape() = default;
  virtual int area() const = 0;
};

// note: it could be 'Square'
struct Square : Shape {
  int area() const override { return 4; }
};

// note: it could be 'Circle'
struct Circle : Shape {
  int area() const override { return 3; }
};

// error: the interface 'Shape' is not bound
INLAY_ENTRY_POINT void probe(const Shape& shape, long long* out) { out[0] = shape.area(); }
