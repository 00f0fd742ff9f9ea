// One formula instantiated for doubles and for a user's number type, with deduction guides.
// flat
#include <inlay/inlay.hpp>

#include <cmath>

template <class T>
struct Dual {
  T value, slope;
  Dual(T value, T slope = 0) : value(value), slope(slope) {}
  friend Dual operator+(Dual a, Dual b) { return {a.value + b.value, a.slope + b.slope}; }
  friend Dual operator*(Dual a, Dual b) { return {a.value * b.value, a.slope * b.value + a.value * b.slope}; }
  friend Dual sin(Dual a) { return {std::sin(a.value), a.slope * std::cos(a.value)}; }
};

template <class T>
T formula(T x) {
  using std::sin;
  return x * sin(x * x) + 2.0;
}

INLAY_ENTRY_POINT void probe(long long* out) {
  out[0] = std::llround(formula(0.7) * 1e6);
  out[1] = std::llround(formula(Dual(0.7, 1.0)).slope * 1e6);
}
