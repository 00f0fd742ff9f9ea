// Value parameters of many kinds; negative ones keep their sign and grouping.
// flat
#include <inlay/inlay.hpp>

struct Shape {
  int rows, columns;
};
enum class Mode { Sum, Product };

template <int N>
int negated(int x) {
  return x - N + -N;
}
template <auto V>
long long widened() {
  return V * sizeof(V);
}
template <Shape S>
int cells() {
  return S.rows * S.columns;
}
template <Mode M, bool Twice = false>
int combine(int a, int b) {
  return (M == Mode::Sum ? a + b : a * b) << Twice;
}

constexpr int kTable[] = {4, 5};
template <const int* P>
int at(int i) {
  return P[i];
}

INLAY_ENTRY_POINT void probe(long long* out) {
  out[0] = negated<-3>(1) * 100 + negated<3>(20);
  out[1] = widened<'a'>() + widened<3L>() + widened<4000000000u>();
  out[2] = cells<Shape{3, 4}>();
  out[3] = combine<Mode::Sum>(3, 4) * 100 + combine<Mode::Product, true>(3, 4);
  out[4] = at<kTable>(1);
}
