// On the device the elements lack their strings, so a stride in bytes would miss them.
#include <inlay/inlay.hpp>

#include <string>
#include <vector>

struct Body {
  double mass;
  std::string name;
};

INLAY_ENTRY_POINT char probe(const std::vector<Body>& bodies) {
  return reinterpret_cast<const char*>(bodies.data())[sizeof(Body)];  // error: 'Body' is laid out differently
}

// These have the host's size, but a launch copies only the members that the kernel names.
struct Linked {
  double mass;
  const Linked* next;
};

INLAY_ENTRY_POINT double second(const std::vector<Linked>& links) {
  return reinterpret_cast<const double*>(links.data())[2];  // error: 'Linked' is laid out differently
}
