// A bound object keeps its class when a lambda captures it or a local struct refers to it.
// bind: Step=Triple
// flat
#include <inlay/inlay.hpp>

#include "steps.hpp"

struct Repeater {
  const Step* step;
  int times;
  int run(int x) const {
    for (int i = 0; i < times; ++i) x = step->apply(x);
    return x;
  }
};

Repeater repeat(const Step& step, int times) { return {&step, times}; }

INLAY_ENTRY_POINT void probe(const Step& step, long long* out) {
  const auto plusOne = [&step](int x) { return step.apply(x) + 1; };
  out[0] = plusOne(plusOne(2));
  Repeater repeater = repeat(step, 2);
  const Repeater copy = repeater;
  repeater.times = 4;
  out[1] = repeater.run(1) * 100 + copy.run(1);
}
