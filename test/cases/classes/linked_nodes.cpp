// Classes that point at themselves and at each other, over local storage.
// flat
#include <inlay/inlay.hpp>

struct List;
struct Node {
  int value;
  Node* next;
  List* owner;
};

struct List {
  Node* head = nullptr;
  int size = 0;
  void insert(Node& node) {
    Node** link = &head;
    while (*link && (*link)->value < node.value) link = &(*link)->next;
    node.next = *link;
    node.owner = this;
    *link = &node;
    ++size;
  }
};

INLAY_ENTRY_POINT void probe(long long* out) {
  Node nodes[5] = {};
  List list;
  for (int i = 0; i < 5; ++i) {
    nodes[i].value = (i * 3 + 2) % 5;
    list.insert(nodes[i]);
  }
  for (const Node* n = list.head; n; n = n->next) *out++ = (n - nodes) * 10 + n->owner->size;
}
