// A recursive member of a bound object reaches the object's own bound members.
// bind: probe.step=Descend
// bind: Descend::leaf_=Triple
#include <inlay/inlay.hpp>

#include <memory>

#include "steps.hpp"

class Descend : public Step {
 public:
  int apply(int x) const override {
    return x < 2 ? leaf_->apply(x + 1) : again(*this, x - 1) + again(*this, x - 2);
  }

 private:
  static int again(const Step& self, int x) { return self.apply(x); }
  std::unique_ptr<Step> leaf_ = std::make_unique<Triple>();
};

INLAY_ENTRY_POINT void probe(const Step& step, long long* out) {
  for (int i = 0; i < 7; ++i) out[i] = step.apply(i);
}
