// The object of a call is chosen once, before its arguments, even if they change the pointer.
#include <inlay/inlay.hpp>

struct Op {
  virtual int apply(int x) const = 0;
  virtual int& slot(int& a, int&) const { return a; }
};

struct Inc : Op {
  int apply(int x) const override { return x + 1; }
};

struct Dbl : Op {
  int apply(int x) const override { return 2 * x; }
  int& slot(int&, int& b) const override { return b; }
};

struct Hop : Op {
  const Op** current;
  const Op* target;
  int bonus = 1000;
  Hop(const Op** current, const Op* target) : current(current), target(target) {}
  int apply(int x) const override {
    *current = target;
    return x + bonus;
  }
};

INLAY_ENTRY_POINT void probe(long long* out) {
  const Inc inc;
  const Dbl dbl;
  const Op* op = &inc;
  const Hop hop(&op, &dbl);
  const Op* ops[] = {&inc, &dbl, &hop};
  int next = 0;
  for (int i = 0; i < 6; ++i) out[i] = ops[next++ % 3]->apply(10 + i);
  out[6] = next;
  for (int i = 0; i < 3; ++i) {
    op = ops[i];
    out[7 + i] = op->apply((op = ops[(i + 1) % 3], 50));
    out[10 + i] = op->apply(op->apply(7));
    out[13 + i] = op->apply(1);
  }
  int a = 0, b = 0;
  for (int i = 0; ops[i % 2]->apply(i) < 9 && ops[(i + 1) % 2]->apply(i) >= 0; ++i) ops[i % 3]->slot(a, b) += i;
  out[20] = a;
  out[21] = b;
}
