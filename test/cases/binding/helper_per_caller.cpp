// One helper gets another class from each caller, through getters, pointers and local aliases.
// object: Pipeline
// bind: Pipeline::first_=AddTen
// bind: Pipeline::second_=Triple
// flat
#include <inlay/inlay.hpp>

#include <memory>

#include "steps.hpp"

class Pipeline {
 public:
  const Step& first() const { return *first_; }
  const std::shared_ptr<Step>& second() const { return second_; }

 private:
  std::unique_ptr<Step> first_ = std::make_unique<AddTen>();
  std::shared_ptr<Step> second_ = std::make_shared<Triple>();
};

int twice(const Step* step, int x) { return step->apply(step->apply(x)); }
int compose(const Step& outer, const Step& inner, int x) { return outer.apply(twice(&inner, x)); }
const Step& identity(const Step& step) { return step; }

INLAY_ENTRY_POINT void probe(const Pipeline& pipeline, long long* out) {
  const Step& a = pipeline.first();
  const Step* const b = pipeline.second().get();
  out[0] = compose(a, *b, 1);
  out[1] = compose(*b, a, 1);
  out[2] = identity(a).apply(identity(*b).apply(5));
}
