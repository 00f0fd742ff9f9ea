// The expression that names a stateless object still runs, once and before the arguments.
// bind: Step=AddTen
// flat
#include <inlay/inlay.hpp>

#include "steps.hpp"

const Step& counted(const Step& step, int& calls) {
  calls = calls * 10 + 1;
  return step;
}

int argument(int& calls) { return calls = calls * 10 + 2; }

INLAY_ENTRY_POINT void probe(const Step& step, long long* out) {
  int calls = 0;
  out[0] = counted(step, calls).apply(argument(calls));
  out[1] = (++calls, step).apply(1);
  const Step& alias = counted(step, calls);
  out[2] = alias.apply(1) + alias.apply(2);
  out[3] = calls;
}
