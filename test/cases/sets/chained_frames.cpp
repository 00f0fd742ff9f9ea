// Each level of a recursion passes down an object that points to the one it was given.
#include <inlay/inlay.hpp>

struct Value {
  virtual int get() const = 0;
};

struct Number : Value {
  int number;
  explicit Number(int number) : number(number) {}
  int get() const override { return number; }
};

struct Scope {
  const Scope* parent;
  const Value* value;
};

int sumOf(const Scope* scope) {
  int sum = 0;
  for (; scope != nullptr; scope = scope->parent) sum = 3 * sum + scope->value->get();
  return sum;
}

int nest(int depth, const Scope* outer) {
  if (depth == 0) return sumOf(outer);
  const Number number(depth);
  const Scope scope{outer, &number};
  return nest(depth - 1, &scope) + nest(depth / 2, &scope);
}

struct Step {
  virtual int apply(int x) const { return x; }
  int repeat(int count) const;
};

struct Doubling : Step {
  const Step& inner;
  explicit Doubling(const Step* inner) : inner(*inner) {}
  int apply(int x) const override { return 2 * inner.apply(x) + 1; }
};

int Step::repeat(int count) const { return count == 0 ? apply(1) : Doubling(this).repeat(count - 1); }

INLAY_ENTRY_POINT void probe(long long* out) {
  for (int i = 0; i < 6; ++i) {
    out[i] = nest(i, nullptr);
    out[8 + i] = Step().repeat(i);
  }
}
