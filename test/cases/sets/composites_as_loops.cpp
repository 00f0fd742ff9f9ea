// Composites whose calls back into their switch stand in every kind of place.
#include <inlay/inlay.hpp>

struct Pair {
  int low, high;
};

struct Node {
  virtual int value(int bias) const = 0;
  virtual void visit(long long& hash, Pair range) const = 0;
  virtual const int& largest() const = 0;
  virtual int last(int a, int b) const = 0;
};

struct Leaf : Node {
  int number;
  explicit Leaf(int number) : number(number) {}
  int value(int bias) const override { return number + bias; }
  void visit(long long& hash, Pair range) const override {
    hash = (hash * 31 + number * range.low + range.high) % 1000003;
  }
  const int& largest() const override { return number; }
  int last(int a, int b) const override { return number + 10 * a + 100 * b; }
};

struct Fork : Node {
  const Node *left, *right;
  Fork(const Node* left, const Node* right) : left(left), right(right) {}
  int value(int bias) const override {
    if (left->value(bias++) > 9 && right->value(bias) % 2 == 0) return bias;
    return right->value(left->value(bias) % 5) - (bias > 1 ? left->value(--bias) : 7) + bias;
  }
  void visit(long long& hash, Pair range) const override {
    range.low += 1;
    left->visit(hash, Pair{range.high, range.low});
    if (hash % 3 == 0) return;
    right->visit(hash, range);
  }
  const int& largest() const override {
    const int& one = left->largest();
    const int& other = right->largest();
    return one > other ? one : other;
  }
  int last(int a, int b) const override { return (a < b ? left : right)->last(b, a + 1); }
};

struct Row : Node {
  const Node* items[3];
  Row(const Node* a, const Node* b, const Node* c) : items{a, b, c} {}
  int value(int bias) const override {
    int total;
    int i = 0;
    while (i < 3 && items[i]->value(bias) != 4) ++i;
    total = i;
    for (int k = 0; k < 6; k += 1 + (items[0]->value(k) & 1)) {
      switch (k % 3) {
        case 0: total += items[1]->value(total % 3); break;
        case 1: continue;
        default: total -= items[2]->value(bias);
      }
      total *= -1;
    }
    return total % 50;
  }
  void visit(long long& hash, Pair range) const override {
    for (const Node* item : items) {
      int repeats = range.low % 2;
      do item->visit(hash, range);
      while (repeats-- > 0);
      ++range.high;
    }
  }
  const int& largest() const override { return items[2]->largest(); }
  int last(int a, int b) const override { return items[a++ % 3]->last(a, b); }
};

INLAY_ENTRY_POINT void probe(long long* out) {
  const Leaf two(2), five(5), eleven(11);
  const Fork low(&eleven, &two);
  const Row row(&five, &low, &two);
  const Fork high(&row, &low);
  const Row top(&high, &eleven, &row);
  const Node* all[] = {&two, &low, &row, &high, &top};
  for (int i = 0; i < 5; ++i) {
    out[i] = all[i]->value(i);
    all[i]->visit(out[5 + i], Pair{i, 3});
    out[10 + i] = all[i]->largest() + 100 * (&all[i]->largest() == &eleven.number);
    out[15 + i] = all[i]->last(i, 2);
  }
}
