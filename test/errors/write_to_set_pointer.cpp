// The host's graph keeps its shape: a device address would mean nothing there.
// config: bindings: {Node: "*"}
#include <inlay/inlay.hpp>

struct Node {
  virtual int value() const { return 1; }
  Node* next = nullptr;
};

struct Heavy : Node {
  int value() const override { return 9; }
};

INLAY_ENTRY_POINT int probe(Node& first) {
  first.next = first.next->next;  // error: cannot be written on the device
  return first.next->value();
}
