// A binding names one class, not a list.
// config: bindings:
// config:   Shape: [Square, Circle]  # error: a binding to several classes
// unplaced note: the others under 'variants'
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

INLAY_ENTRY_POINT int probe() { return 1; }
