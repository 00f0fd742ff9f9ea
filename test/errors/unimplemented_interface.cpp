// An interface that no class implements cannot be bound.
// unplaced note: no class in the sources implements it
#include <inlay/inlay.hpp>

struct Shape {
  virtual int area() const = 0;
};

// error: the interface 'Shape' is not bound
INLAY_ENTRY_POINT int probe(const Shape& shape) { return shape.area(); }
