// Objects with copy constructors, passed by value and returned through calls that switch.
#include "logging.hpp"

#include <utility>

struct Stage {
  virtual Traced run(Traced input, int n) const = 0;
};

struct Last : Stage {
  Traced run(Traced input, int) const override { return input; }
};

struct Ignoring : Stage {
  Traced run(Traced input, int n) const override { return {*input.log, n}; }
};

struct Forwarding : Stage {
  const Stage* next = nullptr;
  Traced run(Traced input, int n) const override {
    input.id += n;
    return next->run(std::move(input), n + 1);
  }
};

struct Forking : Stage {
  const Stage* sides[2] = {};
  Traced run(Traced input, int n) const override {
    Traced result = sides[0]->run(input, n);
    const Traced other = sides[1]->run(Traced(*input.log, result.get() % 9), n + 1);
    result.id += other.get() + input.get();
    return result;
  }
};

int outside(Traced traced) { return traced.get(); }
int other(Traced traced) { return traced.get() > 5 ? 0 : (traced.get() % 2 ? outside : other)(traced) + 1; }

INLAY_ENTRY_POINT void probe(long long* out) {
  const Last last;
  const Ignoring ignoring;
  Forwarding forwarding, top;
  Forking inner, outer;
  forwarding.next = &last;
  inner.sides[0] = &forwarding, inner.sides[1] = &ignoring;
  outer.sides[0] = &inner, outer.sides[1] = &forwarding;
  top.next = &outer;
  const Stage* const stages[] = {&last, &ignoring, &inner, &top};
  for (int i = 0; i < 4; ++i) {
    Log log{out[16 + i]};
    const Traced result = stages[i]->run(Traced(log, i), 1);
    out[i] = result.get();
  }
  Log log{out[20]};
  out[4] = other(Traced(log, 2));
}
