// Full and partial specialisations, and members that only some instantiations could compile.
// flat
#include <inlay/inlay.hpp>

template <class T>
struct Traits {
  static int rank() { return 1; }
  static int broken(T t) { return t.missing(); }
};
template <class T>
struct Traits<T*> {
  static int rank() { return 10 + Traits<T>::rank(); }
};
template <>
struct Traits<char> {
  static int rank() { return 2; }
};

template <class T>
int describe(T) {
  return 1;
}
template <>
int describe(double) {
  return 2;
}
template <class T>
int describe(T*) {
  return 3;
}

INLAY_ENTRY_POINT void probe(long long* out) {
  out[0] = Traits<int>::rank();
  out[1] = Traits<char**>::rank();
  out[2] = describe(1.f) * 100 + describe(1.0) * 10 + describe(out);
}
