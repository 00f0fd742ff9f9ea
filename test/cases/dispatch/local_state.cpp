// Local polymorphic objects with mutable state, passed around as their interface.
#include <inlay/inlay.hpp>

struct Accumulator {
  virtual ~Accumulator() = default;
  virtual void add(int x) = 0;
  virtual int result() const = 0;
  int count = 0;
};

struct Sum : Accumulator {
  void add(int x) override { total += x; }
  int result() const override { return total; }
  int total = 0;
};

struct Largest : Accumulator {
  explicit Largest(int floor) : best(floor) {}
  void add(int x) override {
    if (x <= best) return;
    best = x;
  }
  int result() const override { return best; }
  int best;
};

void feed(Accumulator& a, int n) {
  for (int i = 0; i < n; ++i, ++a.count) a.add(i * 7 % 5);
}

INLAY_ENTRY_POINT void probe(long long* out) {
  Sum sum;
  Largest largest(2);
  feed(sum, 4);
  feed(largest, 3);
  Sum copy = sum;
  feed(copy, 2);
  Accumulator* view = &copy;
  out[0] = sum.result() * 100 + sum.count;
  out[1] = largest.result() * 100 + largest.count;
  out[2] = view->result() * 100 + view->count;
}
