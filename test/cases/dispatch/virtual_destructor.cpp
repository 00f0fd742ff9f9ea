// An explicit destructor call through the base destroys the whole object.
#include <inlay/inlay.hpp>

#include <new>

struct Base {
  long long& log;
  explicit Base(long long& log) : log(log) {}
  virtual ~Base() { log = log * 10 + 1; }
};

struct Derived : Base {
  using Base::Base;
  ~Derived() override { log = log * 10 + 2; }
};

INLAY_ENTRY_POINT void probe(long long* out) {
  alignas(Derived) unsigned char storage[sizeof(Derived)];
  Base* base = new (storage) Derived(out[0]);
  base->~Base();
  const Base& extended = Derived(out[1]);
  extended.log = 9;
}
