// Default arguments come from the static type and the body from the dynamic one.
// bind: Base=Derived
// flat
#include <inlay/inlay.hpp>

struct Base {
  virtual ~Base() = default;
  virtual int scale(int x, int factor = 2) const { return x * factor; }
  int viaBase(int x) const { return scale(x); }
};

struct Derived : Base {
  int scale(int x, int factor = 100) const override { return x * factor + 1; }
};

INLAY_ENTRY_POINT void probe(const Base& base, long long* out) {
  out[0] = base.scale(3);
  out[1] = static_cast<const Derived&>(base).scale(3);
  out[2] = static_cast<const Derived&>(base).viaBase(4);
  out[3] = base.Base::scale(5);
}
