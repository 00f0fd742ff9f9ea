// The host's pointer to a member object leads to a copy of it on the device.
// config: bindings: {Part: "*"}
#include <inlay/inlay.hpp>

struct Part {
  virtual const Part* inner() const { return nullptr; }
};

struct Bolt : Part {
  int grams = 5;
};

struct Bracket : Part {
  const Part* inner() const override { return &bolt; }
  Bolt bolt;
};

INLAY_ENTRY_POINT bool probe(const Part& outer, const Part* part) {
  return outer.inner() == part;  // error: compares the address of 'Bracket::bolt' with a pointer from the host
}
