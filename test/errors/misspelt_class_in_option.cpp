// A mistake in --bind has no file and line.
// bind: Shape=Sqare
// unplaced error: no class named 'Sqare' in the sources; did you mean 'Square'?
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
