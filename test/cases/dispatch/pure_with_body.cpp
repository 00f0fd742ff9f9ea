// A pure virtual function with a body, and an override inherited from an abstract class.
// bind: Cost=Express
// flat
#include <inlay/inlay.hpp>

struct Cost {
  virtual ~Cost() = default;
  virtual int of(int weight) const = 0;
  virtual int rate() const = 0;
};

int Cost::of(int weight) const { return weight * rate(); }

struct WithFee : Cost {
  int of(int weight) const final { return Cost::of(weight) + 5; }
};

struct Express : WithFee {
  int rate() const override { return 30; }
};

INLAY_ENTRY_POINT void probe(const Cost& cost, long long* out) { out[0] = cost.of(4); }
