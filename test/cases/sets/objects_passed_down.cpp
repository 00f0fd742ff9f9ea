// Each class passes down itself, or a wrapper round what it was given, so that no two levels are alike.
#include <inlay/inlay.hpp>

struct Sink {
  virtual void put(int value) = 0;
};

struct Total : Sink {
  long long sum = 0;
  void put(int value) override { sum = 7 * sum + value; }
};

struct Scaled : Sink {
  Sink& next;
  int factor;
  Scaled(Sink& next, int factor) : next(next), factor(factor) {}
  void put(int value) override { next.put(factor * value); }
};

struct Node {
  virtual int id() const = 0;
  virtual void emit(Sink& sink) const = 0;
  virtual int trail(const Node* parent, const Node& grandparent) const = 0;
};

struct Leaf : Node {
  int id() const override { return 9; }
  void emit(Sink& sink) const override { sink.put(1); }
  int trail(const Node* parent, const Node& grandparent) const override {
    return 10 * grandparent.id() + parent->id();
  }
};

template <int kId>
struct Branch : Node {
  const Node* child;
  explicit Branch(const Node* child) : child(child) {}
  int id() const override { return kId; }
  void emit(Sink& sink) const override {
    Scaled scaled(sink, kId);
    child->emit(scaled);
    child->emit(sink);
  }
  int trail(const Node* parent, const Node&) const override { return child->trail(this, *parent); }
};

INLAY_ENTRY_POINT void probe(long long* out) {
  const Leaf leaf;
  const Branch<2> two(&leaf);
  const Branch<3> three(&two);
  const Branch<4> four(&leaf);
  const Branch<5> five(&three);
  const Node* const roots[] = {&leaf, &two, &three, &four, &five};
  for (int i = 0; i < 5; ++i) {
    Total total;
    roots[i]->emit(total);
    out[i] = total.sum;
    out[8 + i] = roots[i]->trail(&four, leaf);
  }
}
