// Polymorphic objects that lie in the frames, each with a reference to one further up.
#include <inlay/inlay.hpp>

struct Continuation {
  virtual int resume(int value) const = 0;
};

struct Done : Continuation {
  int resume(int value) const override { return value; }
};

int count(int n, const Continuation& then);

struct Add : Continuation {
  int first;
  const Continuation& then;
  Add(int value, const Continuation& next) : first(value), then(next) {}
  int resume(int value) const override { return then.resume(first + value); }
};

struct Second : Continuation {
  int n;
  const Continuation& then;
  Second(int left, const Continuation& next) : n(left), then(next) {}
  int resume(int value) const override { return count(n, Add(value, then)); }
};

int count(int n, const Continuation& then) { return n < 2 ? then.resume(n + 1) : count(n - 1, Second(n - 2, then)); }

INLAY_ENTRY_POINT void probe(long long* out) {
  for (int n = 0; n < 5; ++n) out[n] = count(n, Done());
}
