// Complex arithmetic with scalars on either side, aliasing, and both precisions.
// flat
#include <inlay/inlay.hpp>

#include <cmath>
#include <complex>

template <class T>
long long digest(std::complex<T> z) {
  return std::llround(z.real() * 100) * 100000 + std::llround(z.imag() * 100);
}

INLAY_ENTRY_POINT void probe(long long* out) {
  using namespace std::complex_literals;
  std::complex<double> a(3, -4), b = 1.0 + 2.0i;
  out[0] = digest(a + b);
  out[1] = digest(a - b);
  out[2] = digest(a * b);
  out[3] = digest(a / b);
  out[4] = digest(2.0 - a / 2.0);
  out[5] = digest(5.0 / b);
  a *= a;
  a.imag(a.imag() + 1);
  out[6] = digest(-std::conj(a));
  out[7] = std::llround(std::norm(b)) + (a != b);
  std::complex<float> narrow(b);
  narrow /= std::complex<float>(0, 2);
  out[8] = digest(narrow);
}
