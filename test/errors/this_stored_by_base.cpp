// The pointer would go on calling the base's functions once the object is complete.
#include <inlay/inlay.hpp>

struct Base {
  explicit Base(const Base*& last) { last = this; }  // error: is stored while 'Derived' is still being built
  virtual int id() const { return 1; }
};

struct Derived : Base {
  using Base::Base;
  int id() const override { return 2; }
};

INLAY_ENTRY_POINT int probe() {
  const Base* last = nullptr;
  const Derived derived(last);
  return last->id();
}
