// Functions and captureless lambdas that are chosen at run time, and passed to objects that are too.
#include <inlay/inlay.hpp>

using Function = int (*)(int);

int twice(int x) { return 2 * x; }
int collatz(int x) { return x <= 1 ? 0 : 1 + collatz(x % 2 == 0 ? x / 2 : 3 * x + 1); }

struct Runner {
  virtual int run(Function f, int x) const { return f(x); }
  virtual Function favourite() const { return twice; }
};

struct Repeater : Runner {
  int run(Function f, int x) const override { return f(f(x)); }
  Function favourite() const override {
    return [](int x) { return x - 3; };
  }
};

INLAY_ENTRY_POINT void probe(long long* out) {
  const Runner once;
  const Repeater again;
  const Runner* runners[] = {&once, &again};
  for (int i = 0; i < 12; ++i) {
    const Function f = i % 3 == 0 ? collatz : runners[i / 6]->favourite();
    out[i] = runners[i % 2]->run(f, i + 1);
    out[12 + i] = f == twice;
  }
}
