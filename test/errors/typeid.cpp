// There is no type information on the device.
// bind: Shape=Square
#include <inlay/inlay.hpp>

#include <typeinfo>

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

// error: 'typeid' is not supported on the device
INLAY_ENTRY_POINT bool probe(const Shape& shape) { return typeid(shape) == typeid(Square); }
