// What the host's flags and its compiler's macros decide. Clang cannot read one branch, which no kernel needs.
// flags: -O2 -fno-strict-aliasing -ffp-contract=off
#include <inlay/runtime.hpp>
#include <span>
#include <vector>
#ifndef __clang__
constexpr double kRoot = __builtin_sqrt(2.0);
#endif
INLAY_ENTRY_POINT float pun(std::span<float> f, std::span<const int> at) {
  f[0] = 1.0f;
  reinterpret_cast<unsigned*>(f.data())[at[0]] = 0x40000000u;
  return f[0];
}
INLAY_ENTRY_POINT double products(std::span<double> v) {
  int k = 0;
  const double square = v[0] * v[0];
  v[k++] *= v[2];
  v[k] *= v[2];
  return (v[0] - square) * k + (v[1] - square);
}
int main() {
  std::vector<float> f(2);
  std::vector<double> a(3, 0.1), b = a;
  return inlay::launch<pun>(f, std::vector{0}) != 2 || products(a) != inlay::launch<products>(b) || a != b;
}
