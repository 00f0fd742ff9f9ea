// The override that a binding selects needs a body too.
#include <inlay/inlay.hpp>

struct Shape {
  virtual int area() const = 0;
};

struct Square : Shape {
  int area() const override;  // note: it is declared here
};

// error: 'Square::area' has no body in the sources
INLAY_ENTRY_POINT int probe(const Shape& shape) { return shape.area(); }
