// A null binding ends a chain of one class that would otherwise expand forever.
// bind: probe.step=Top
// config: bindings:
// config:   probe.step.inner_: Scaled
// config:   Scaled::inner_: null
// flat
#include <inlay/inlay.hpp>

#include <memory>

#include "steps.hpp"

class Scaled : public Step {
 public:
  Scaled() = default;
  explicit Scaled(std::unique_ptr<Step> inner) : inner_(std::move(inner)) {}
  int apply(int x) const override {
    if (!inner_) return x + 1;
    return 2 * inner_->apply(x) + (inner_ != nullptr ? 100 : 200);
  }

 private:
  std::unique_ptr<Step> inner_;
};

struct Top : Scaled {
  Top() : Scaled(std::make_unique<Scaled>()) {}
};

INLAY_ENTRY_POINT void probe(const Step& step, long long* out) { out[0] = step.apply(4); }
