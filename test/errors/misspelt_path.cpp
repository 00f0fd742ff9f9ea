// Each step of a path is checked, and the nearest name is suggested.
// config: bindings:
// config:   Shape: Square
// config:   probe.prsm.base_: Circle  # error: did you mean 'probe.prism.base_'?
// config:   probe.prism.bsae_: Circle  # error: did you mean 'probe.prism.base_'?
// config:   prboe.prism.base_: Circle  # error: did you mean 'probe.prism.base_'?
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

struct Prism {
  const Shape* base_;
};

INLAY_ENTRY_POINT int probe(const Prism& prism) { return 2 * prism.base_->area(); }
