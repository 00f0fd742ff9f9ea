// Composites whose levels cannot share one set of variables: a pointer leads to a local, or one has a destructor.
#include <inlay/inlay.hpp>

struct Link {
  const Link* outer;
  int number;
};

struct Noted {
  long long& log;
  int mark;
  ~Noted() { log = log * 10 + mark; }
};

struct Node {
  virtual int path(const Link* link) const = 0;
  virtual int shifted(const int& by) const = 0;
  virtual void unwind(long long& log) const = 0;
  virtual int table(int index) const = 0;
  virtual void fill(int& target) const = 0;
};

struct Leaf : Node {
  int path(const Link* link) const override {
    int digits = 0;
    for (; link != nullptr; link = link->outer) digits = digits * 10 + link->number;
    return digits;
  }
  int shifted(const int& by) const override { return by; }
  void unwind(long long& log) const override { log = log * 10 + 9; }
  int table(int index) const override { return index; }
  void fill(int& target) const override { target = 7; }
};

struct Wrap : Node {
  const Node* inner;
  int number;
  Wrap(const Node* inner, int number) : inner(inner), number(number) {}
  int path(const Link* link) const override {
    const Link own{link, number};
    return inner->path(&own);
  }
  int shifted(const int& by) const override { return 10 * inner->shifted(by + number) + by; }
  void unwind(long long& log) const override {
    const Noted noted{log, number};
    inner->unwind(log);
  }
  int table(int index) const override {
    const int entries[] = {number, 2 * number, 3 * number};
    return entries[inner->table(index + 1) % 3] + index;
  }
  void fill(int& target) const override {
    int own = 0;
    inner->fill(own);
    target = 10 * own + number;
  }
};

INLAY_ENTRY_POINT void probe(long long* out) {
  const Leaf leaf;
  const Wrap one(&leaf, 1), two(&one, 2), three(&two, 4);
  const Node* all[] = {&leaf, &one, &three};
  for (int i = 0; i < 3; ++i) {
    out[i] = all[i]->path(nullptr);
    out[3 + i] = all[i]->shifted(i);
    all[i]->unwind(out[6 + i]);
    out[9 + i] = all[i]->table(i);
    int filled = 0;
    all[i]->fill(filled);
    out[12 + i] = filled;
  }
}
