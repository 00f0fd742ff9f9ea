// Names from the C library, reused in a namespace and as locals around calls to the real ones.
// flat
// alone
#include <inlay/inlay.hpp>

#include <cmath>

namespace mine {
const int y1[2] = {4, 5};
double sqrt(double x) { return x + 1; }
int abs(int x) { return x * 2; }
int index(int x) { return x + 3; }
int printf(int x) { return x - 1; }
struct time {
  int ticks;
};
int gamma(time t) { return t.ticks * 2; }
}  // namespace mine

double length(double x, double y) { return std::sqrt(x * x + y * y); }
float wave(float x) { return std::sin(x) + std::exp(x); }

INLAY_ENTRY_POINT void probe(long long* out) {
  const double sqrt = 3, exp = 4;
  const float sinf = 0.5f, expf = 2, j0 = 1;
  out[0] = length(sqrt, exp);
  out[1] = std::lround(wave(sinf) * 100 + expf + j0);
  out[2] = mine::sqrt(16) + std::sqrt(16.0);
  out[3] = mine::abs(-3) * 10 + std::abs(-3);
  out[4] = mine::index(mine::y1[out[0] % 2]) + mine::printf(1) + mine::gamma({4});
}
