// Interfaces held by reference and by raw pointer, and an implementation held by value.
// bind: probe.step=Chain
// bind: Chain::reference_=AddTen
// bind: Chain::pointer_=Absolute
// flat
#include <inlay/inlay.hpp>

#include "steps.hpp"

const AddTen kAddTen;
const Absolute kAbsolute;

class Chain : public Step {
 public:
  int apply(int x) const override {
    const Step& embedded = value_;
    return embedded.apply(pointer_->apply(reference_.apply(x)));
  }

 private:
  const Step& reference_ = kAddTen;
  const Step* pointer_ = &kAbsolute;
  Triple value_;
};

INLAY_ENTRY_POINT void probe(const Step& step, long long* out) { out[0] = step.apply(-25); }
