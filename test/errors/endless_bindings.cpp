// A class that holds itself through its bindings must end somewhere.
// config: bindings:
// config:   Shape: Doubled
// unplaced note: bind the innermost member by its path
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

struct Doubled : Shape {
  int area() const override { return 2 * inner->area(); }  // error: the bindings expand forever
  const Shape* inner;                                      // note: 'Doubled::inner' is declared here
};

INLAY_ENTRY_POINT int probe(const Shape& shape) { return shape.area(); }
