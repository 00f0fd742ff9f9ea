// CRTP, policies and template template parameters.
// flat
#include <inlay/inlay.hpp>

template <class Derived>
struct Repeatable {
  void repeat(int n) {
    while (n--) static_cast<Derived*>(this)->step();
  }
};

template <class T>
struct Doubling {
  static T next(T x) { return x * 2; }
};

struct Tag {
  char letter = 'a';
};

template <class T, template <class> class Policy>
struct Walker : Tag, Repeatable<Walker<T, Policy>> {
  T position = 1;
  void step() { position = Policy<T>::next(position); }
  template <class U>
  U as() const {
    return static_cast<U>(position);
  }
};

INLAY_ENTRY_POINT void probe(long long* out) {
  Walker<unsigned char, Doubling> narrow;
  Walker<double, Doubling> wide;
  narrow.repeat(9);
  wide.repeat(9);
  out[0] = narrow.as<int>() + narrow.letter;
  out[1] = wide.as<long long>();
}
