// Members, hidden members, parameters and globals that share a name.
// flat
#include <inlay/inlay.hpp>

constexpr int size = 1000;

struct Base {
  int size = 1;
  int baseSize() const { return size; }
};

struct Derived : Base {
  int size = 20;
  int base = 3;
  int total(int size) const { return size + this->size + Base::size + ::size + base; }
  void resize(int size) {
    this->size = size;
    Base::size = size + 1;
  }
};

INLAY_ENTRY_POINT void probe(long long* out) {
  Derived size;
  out[0] = size.total(300);
  size.resize(size.base);
  out[1] = size.total(size.baseSize());
}
