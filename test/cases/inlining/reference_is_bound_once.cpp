// A reference parameter stays with its element when the index or pointer that named it changes.
// flat
#include <inlay/inlay.hpp>

void store(int& slot, int& index) {
  ++index;
  slot = 50;
  ++index;
  slot += index;
}

void follow(int& slot, int*& cursor) {
  ++cursor;
  slot = *cursor + 1;
}

struct Node {
  int value;
  Node* next;
  void visit(Node*& current) {
    current = next;
    value += 5;
  }
};

INLAY_ENTRY_POINT void probe(long long* out) {
  int cells[4] = {1, 2, 3, 4}, i = 0;
  store(cells[i], i);
  int* cursor = cells + 1;
  follow(*cursor, cursor);
  for (int k = 0; k < 4; ++k) out[k] = cells[k];
  Node second{20, nullptr}, first{10, &second};
  Node* current = &first;
  current->visit(current);
  out[4] = first.value * 100 + second.value;
}
