// The launch could be given a derived class, in which the base lies elsewhere, and could not tell.
#include <inlay/inlay.hpp>

struct Tagged {
  int id;  // error: has a virtual base that a launch cannot find
};

struct Part : virtual Tagged {};

INLAY_ENTRY_POINT int probe(const Part& part) { return part.id; }
