// The refusal names its own cause, though the struct also holds a pointer to an interface.
#include <inlay/inlay.hpp>

struct Node {
  virtual int run() const { return 1; }
};

struct Guard {
  Guard(const Node* node) : node(node) {}
  Guard(const Guard& other) : node(other.node) {}
  const Node* node;
};

struct Cached {
  Guard guard;
  int value = guard.node->run();
};

INLAY_ENTRY_POINT int probe() {
  const Node node;
  // error: default member initialisers that use 'this' need a constructor in 'Cached'
  const Cached cached{{&node}};
  return cached.value;
}
