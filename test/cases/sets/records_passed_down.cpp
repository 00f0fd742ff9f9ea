// Wrappers, groups and pairs pass records of their own down a tree, and a plain function does so too.
#include <inlay/inlay.hpp>

struct Paint {
  virtual int id() const = 0;
};

struct Red : Paint {
  int id() const override { return 1; }
};

struct Blue : Paint {
  int id() const override { return 2; }
};

struct Observer {
  virtual void notify() const = 0;
};

struct Node;

struct Found {
  const Paint* paint = nullptr;
  const Node* node = nullptr;
};

struct Notes {
  const Observer* neverSet = nullptr;
  int visits = 0;
};

struct Node {
  virtual bool find(int x, Found& found, Notes& notes) const = 0;
  virtual int kind() const { return 3; }
};

struct Group : Node {
  const Node* members[2] = {};
  bool find(int x, Found& found, Notes& notes) const override {
    Found scratch;
    bool any = false;
    for (const Node* member : members) {
      if (member->find(x, scratch, notes)) any = true, found = scratch;
    }
    return any;
  }
};

struct Fog : Node {
  const Node* boundary = nullptr;
  const Paint* paint = nullptr;
  bool find(int x, Found& found, Notes& notes) const override {
    Found entry, exit;
    Notes first, second;
    if (!boundary->find(x, entry, first) || !boundary->find(x + 1, exit, second)) return false;
    notes.visits += 10 * first.visits + second.visits + (first.neverSet != nullptr);
    found = {paint, this};
    return true;
  }
  int kind() const override { return 4; }
};

struct Counting : Node {
  const Node* inner = nullptr;
  bool find(int x, Found& found, Notes& notes) const override {
    Notes own;
    const bool any = inner->find(x - 1, found, own);
    notes.visits += 2 * own.visits;
    return any;
  }
};

struct Leaf : Node {
  const Paint* paint = nullptr;
  bool find(int x, Found& found, Notes& notes) const override {
    ++notes.visits;
    found = {paint, this};
    return x > 0;
  }
};

int descend(int depth, Notes& notes) {
  if (depth == 0) return ++notes.visits;
  Notes left, right;
  const int sum = descend(depth - 1, left) + descend(depth - 1, right);
  notes.visits = left.visits + right.visits;
  return sum + (notes.neverSet == nullptr);
}

INLAY_ENTRY_POINT void probe(long long* out) {
  const Red red;
  const Blue blue;
  Leaf leaf;
  Fog fog;
  Counting counting;
  Group group;
  leaf.paint = &red;
  fog.boundary = &leaf, fog.paint = &blue;
  counting.inner = &fog;
  group.members[0] = &leaf, group.members[1] = &counting;
  const Node* const roots[] = {&leaf, &fog, &counting, &group};
  for (int i = 0; i < 12; ++i) {
    Found found;
    Notes notes;
    if (roots[i % 4]->find(i / 4, found, notes)) out[i] = 10 * found.paint->id() + found.node->kind();
    out[i] += 100 * notes.visits;
  }
  Notes notes;
  out[12] = descend(3, notes);
  out[13] = notes.visits;
}
