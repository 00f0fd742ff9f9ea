// A project's own version of a math function is the one that runs.
// flags: -fno-builtin
#include <inlay/inlay.hpp>

#include <cmath>

INLAY_ENTRY_POINT void probe(long long* out) {
  const double x = double(out[31]) + 27;
  out[0] = static_cast<long long>(cbrt(x));
  out[1] = static_cast<long long>(std::tgamma(x));
  out[2] = static_cast<long long>(std::sqrt(x + 9));
}

extern "C" double tgamma(double x) noexcept { return x - 2; }
