// A path wins over a member's binding, and that over the interface's.
// bind: probe.step=Root
// config: bindings:
// config:   Step: AddTen
// config:   Root::left_: Both
// config:   Root::right_: Both
// config:   Both::second_: Triple
// config:   probe.step.right_.second_: Absolute
// flat
#include <inlay/inlay.hpp>

#include <memory>

#include "steps.hpp"

class Both : public Step {
 public:
  explicit Both(std::unique_ptr<Step> second) : second_(std::move(second)) {}
  int apply(int x) const override { return second_->apply(first_->apply(x)); }

 private:
  std::unique_ptr<Step> first_ = std::make_unique<AddTen>();
  std::unique_ptr<Step> second_;
};

class Root : public Step {
 public:
  int apply(int x) const override { return left_->apply(x) * 1000 + right_->apply(x); }

 private:
  std::unique_ptr<Step> left_ = std::make_unique<Both>(std::make_unique<Triple>());
  std::unique_ptr<Step> right_ = std::make_unique<Both>(std::make_unique<Absolute>());
};

INLAY_ENTRY_POINT void probe(const Step& step, long long* out) {
  for (int i = 0; i < 4; ++i) out[i] = step.apply(i * 7 - 20);
}
