// A pointer to an interface loses its class in a void*.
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

// error: this cast hides which class the object has
int areaOf(void* context) { return static_cast<Shape*>(context)->area(); }

INLAY_ENTRY_POINT int probe() {
  Square square;
  Shape* shape = &square;
  return areaOf(shape);  // note: from entry point 'probe' through 'areaOf'
}
