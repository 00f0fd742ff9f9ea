// Temporaries that refer to other temporaries, all alive until the assignment ends.
// flat
#include <inlay/inlay.hpp>

template <class L, class R>
struct Sum {
  const L& left;
  const R& right;
  int operator[](int i) const { return left[i] + right[i]; }
};

template <class E>
struct Scaled {
  int factor;
  const E& inner;
  int operator[](int i) const { return factor * inner[2 - i]; }
};

struct Vec {
  int v[3];
  int operator[](int i) const { return v[i]; }
  template <class E>
  void assign(const E& e) {
    for (int i = 0; i < 3; ++i) v[i] = e[i];
  }
};

template <class L, class R>
Sum<L, R> operator+(const L& l, const R& r) {
  return {l, r};
}
template <class E>
Scaled<E> operator*(int factor, const E& e) {
  return {factor, e};
}

INLAY_ENTRY_POINT void probe(long long* out) {
  Vec a{{1, 2, 3}};
  a.assign(a + 2 * (a + Vec{{10, 20, 30}}));
  for (int i = 0; i < 3; ++i) out[i] = a[i];
}
