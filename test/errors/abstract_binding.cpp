// No object has an abstract class.
// config: bindings:
// config:   Shape: Polygon  # error: 'Polygon' is abstract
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
struct Polygon : Shape {
  virtual int corners() const = 0;
};

INLAY_ENTRY_POINT int probe() { return 1; }
