// Elementary functions of complex numbers.
// flat
#include <inlay/inlay.hpp>

#include <cmath>
#include <complex>

INLAY_ENTRY_POINT void probe(long long* out) {
  const std::complex<double> z(-1.5, 0.75);
  const std::complex<double> results[] = {{std::abs(z), std::arg(z)},
                                          std::polar(2.0, 0.5),
                                          std::exp(z),
                                          std::log(z),
                                          std::sqrt(z),
                                          std::pow(z, 3),
                                          std::pow(z, 0.5 * z),
                                          std::sin(z),
                                          std::cos(z),
                                          std::tanh(z)};
  for (const auto& result : results) {
    *out++ = std::llround(result.real() * 1e4);
    *out++ = std::llround(result.imag() * 1e4);
  }
}
