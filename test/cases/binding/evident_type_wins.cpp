// A local, a temporary, a global and a final class keep their own type, whatever is bound.
// bind: Step=AddTen
#include <inlay/inlay.hpp>

#include "steps.hpp"

struct Negate final : Step {
  int apply(int x) const override { return -x; }
};

const Absolute kGlobal;

int use(const Step& step, int x) { return step.apply(x); }
int useFinal(const Negate& step, int x) { return use(step, x); }

INLAY_ENTRY_POINT void probe(const Step& step, long long* out) {
  const Triple local;
  out[0] = use(step, -2);
  out[1] = use(local, -2);
  out[2] = use(Absolute{}, -3);
  out[3] = useFinal({}, -4);
  out[4] = use(kGlobal, -5);
}
