// A composite of local objects, which share children and are rewired while it is in use.
#include <inlay/inlay.hpp>

struct Node {
  virtual int value() const = 0;
};

struct Leaf : Node {
  int number;
  explicit Leaf(int number) : number(number) {}
  int value() const override { return number; }
};

struct Zero : Node {
  int value() const override { return 0; }
};

struct Fork : Node {
  const Node* left;
  const Node* right;
  Fork(const Node* left, const Node* right) : left(left), right(right) {}
  int value() const override { return 3 * left->value() + (right ? right->value() : 1000); }
};

struct Square : Node {
  const Node& inner;
  explicit Square(const Node& inner) : inner(inner) {}
  int value() const override { return inner.value() * inner.value(); }
};

INLAY_ENTRY_POINT void probe(long long* out) {
  Leaf two(2);
  const Zero zero;
  Fork low(&two, nullptr);
  const Square square(low);
  Fork high(&square, &low);
  const Node* all[] = {&two, &zero, &low, &square, &high};
  for (int i = 0; i < 5; ++i) out[i] = all[i]->value();
  two.number = 5;
  low.right = &zero;
  high.right = all[out[0] + 1];
  for (int i = 0; i < 5; ++i) out[5 + i] = all[i]->value();
}
