// Empty parentheses and braces zero what no constructor sets.
// flat
#include <inlay/inlay.hpp>

struct Plain {
  int a;
  double b;
  int* p;
};

struct Mixed {
  int unset;
  int set = 4;
};

struct Owner {
  Plain plain;
  int cells[3];
  int scalar;
  Owner() : plain(), cells{}, scalar() {}
};

template <class T>
T make() {
  return T();
}

INLAY_ENTRY_POINT void probe(long long* out) {
  const Plain plain = make<Plain>();
  out[0] = plain.a + plain.b + (plain.p == nullptr);
  const Mixed mixed = make<Mixed>();
  out[1] = mixed.unset + mixed.set;
  Owner owner;
  out[2] = owner.plain.a + owner.cells[2] + owner.scalar + 1;
  const Mixed many[3] = {{1, 2}};
  out[3] = many[2].unset + many[2].set + make<int>();
}
