// A tag names a class, and so cannot tell the two copies of a base apart.
// config: bindings: {Part: "*"}
#include <inlay/inlay.hpp>

struct Part {
  virtual int mass() const = 0;
};

struct Hinge : Part {
  int mass() const override { return 1; }
};

struct Latch : Part {
  int mass() const override { return 20; }
};

struct Door : Hinge, Latch {};

// error: 'Door' inherits 'Part::mass' along two paths with different bodies
INLAY_ENTRY_POINT int probe(const Part& part) { return part.mass(); }
