// The bound class must derive from the interface; having the same members is not enough.
// config: bindings:
// config:   Shape: Field  # error: 'Field' does not derive from 'Shape'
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

// note: it is defined here
struct Field {
  int area() const { return 100; }
};

INLAY_ENTRY_POINT int probe() { return 1; }
