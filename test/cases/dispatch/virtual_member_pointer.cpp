// A pointer to a virtual member dispatches when it is called.
// bind: Base=Derived
// flat
#include <inlay/inlay.hpp>

struct Base {
  virtual ~Base() = default;
  virtual int low(int x) const { return x; }
  virtual int high(int x) const { return x * 2; }
};

struct Derived : Base {
  int high(int x) const override { return x * 200; }
};

using Method = int (Base::*)(int) const;
int call(const Base& object, Method method) { return (object.*method)(3); }

INLAY_ENTRY_POINT void probe(const Base& base, long long* out) {
  out[0] = call(base, &Base::low);
  out[1] = call(base, &Base::high);
}
