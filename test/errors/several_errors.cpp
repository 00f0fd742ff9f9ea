// One run reports errors of different kinds, but none in code that no kernel reaches.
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

int calls = 0;
int external(int x);

int* hostOnly();

// error: the interface 'Shape' is not bound
INLAY_ENTRY_POINT int unbound(const Shape& shape) { return shape.area(); }

INLAY_ENTRY_POINT int probe(int x) {
  if (sizeof(int) == 1) return *hostOnly();
  const long double copy = x;  // error: 'long double'
  return external(x);          // error: 'external' has no body
}

INLAY_ENTRY_POINT void counts() { ++calls; }  // error: the global 'calls' cannot be written
