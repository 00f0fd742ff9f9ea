// An unbound member is refused where a kernel uses it; one that no kernel uses needs no binding.
#include <inlay/inlay.hpp>

#include <memory>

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

struct Prism {
  std::unique_ptr<Shape> base;  // note: 'Prism::base' is declared here
  std::unique_ptr<Shape> unused;
  int volume() const { return 2 * base->area(); }  // error: the interface 'Shape' is not bound
};

// note: from entry point 'probe' through 'Prism::volume'
INLAY_ENTRY_POINT int probe(const Prism& prism) { return prism.volume(); }
