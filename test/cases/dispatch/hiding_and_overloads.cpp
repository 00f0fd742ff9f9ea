// A function of the same name and another signature hides and does not override.
// bind: Base=Derived
// flags: -Wno-overloaded-virtual
// flat
#include <inlay/inlay.hpp>

struct Base {
  virtual ~Base() = default;
  virtual int f(int) const { return 1; }
  virtual int f(double) const { return 2; }
  virtual int g() const { return 3; }
  virtual int operator()(int x) const = 0;
  virtual explicit operator bool() const { return false; }
  int plain() const { return 4; }
};

struct Derived : Base {
  int f(double) const override { return 20; }
  int f(long) const { return 50; }
  int g() { return 30; }
  int operator()(int x) const override { return f(x * 1L) + plain(); }
  explicit operator bool() const override { return true; }
  int plain() const { return 40; }
};

INLAY_ENTRY_POINT void probe(const Base& base, long long* out) {
  out[0] = base.f(1);
  out[1] = base.f(1.0f);
  out[2] = base.g();
  out[3] = base.plain();
  out[4] = base ? base(0) : -1;
}
