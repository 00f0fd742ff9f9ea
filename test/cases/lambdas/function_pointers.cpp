// Pointers and references to functions whose target is evident at each call.
// flat
#include <inlay/inlay.hpp>

int square(int x) { return x * x; }
int negate(int x) { return -x; }
double negate(double x) { return 1 - x; }
template <int N>
int plus(int x) {
  return x + N;
}

struct Math {
  static int half(int x) { return x / 2; }
};

int twice(int (*f)(int), int x) { return f((*f)(x)); }
int once(int (&f)(int), int x) { return f(x); }
template <int (*F)(int)>
int fixed(int x) {
  return F(x);
}

INLAY_ENTRY_POINT void probe(long long* out) {
  out[0] = twice(square, 3);
  out[1] = twice(&Math::half, 40) + twice(plus<7>, 0);
  out[2] = once(negate, 4) + fixed<square>(5);
  int (*const fromLambda)(int) = [](int x) { return x * 5; };
  out[3] = twice(fromLambda, 1) + twice(+[](int x) { return x - 1; }, 0);
  double (*chosen)(double) = negate;
  out[4] = chosen(0.25) * 100;
}
