// Each class of a list is checked as a single binding's is.
// config: bindings:
// config:   Shape: [Circle, Stone]    # error: 'Stone' does not derive from 'Shape'
// config:   Round: [Circle, Round]    # error: 'Round' is abstract
#include <inlay/inlay.hpp>

struct Shape {
  virtual int area() const = 0;
};

struct Round : Shape {};

struct Circle : Round {
  int area() const override { return 3; }
};

struct Stone {};

INLAY_ENTRY_POINT int probe(const Shape& shape) { return shape.area(); }
