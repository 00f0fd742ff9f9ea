// Hash noise and fixed-point arithmetic that rely on wrapping, in every mix of widths.
// flags: -fwrapv
#include <cstdint>
#include <cstdlib>
#include <inlay/inlay.hpp>
#include <numeric>

struct Fixed {
  int raw;
  Fixed operator*(Fixed o) const { return {int(std::int64_t(raw) * o.raw >> 16)}; }
  Fixed operator-() const { return {-raw}; }
  Fixed operator+(Fixed o) const { return {raw + o.raw}; }
};

struct Packed {
  int a : 5;
  long b : 40;
  unsigned c : 3;
};

int hash(int x, int y) { return x * 374761393 + y * 668265263; }

double half(double x) { return x / 2; }

template <class T>
T twice(T x) {
  return x + x;
}

INLAY_ENTRY_POINT void probe(long long* out) {
  int big = 2147483647 + int(out[31]), neg = -7;
  long wide = -5;
  const int table[] = {1, 2, 3, 4};
  const int* mid = table + 2;
  wide += neg * 3;
  *out++ = wide;
  wide *= neg;
  *out++ = wide;
  wide -= big + 1;
  *out++ = wide;
  *out++ = hash(3, neg) >> 13;
  *out++ = (big + 1) / 3 + (big * 3) % 5;
  *out++ = half(neg - 1) + float(neg * 2);
  *out++ = mid[neg + 6] + *(mid + (neg + 5)) + *(mid - -(neg + 6));
  *out++ = big + 1 < big;
  *out++ = neg < 0 ? neg * 2 : 1L;
  short s = -300;
  s *= s;
  s -= 40000;
  *out++ = s;
  signed char c = 127;
  c++;
  ++c;
  *out++ = c--;
  Packed p{15, -3, 7};
  p.a++;
  p.b *= neg;
  p.c += neg;
  *out++ = p.a * 1000 + p.b * 10 + p.c;
  *out++ = p.c - 9;
  *out++ = -p.c * 2L;
  double d = 1;
  d += neg - 1;
  d *= -neg;
  *out++ = d;
  int i = -3;
  i *= 1.5;
  i -= 2L;
  i /= neg + 5;
  *out++ = i;
  *out++ = (-Fixed{-big - 1} + Fixed{neg} * Fixed{big}).raw;
  *out++ = twice(twice<long long>(big) << 31) + twice(big);
  __int128 h = neg;
  h = h * h * h * neg + (neg - 1);
  *out++ = h >> 3;
  *out++ = std::abs(neg * 3) + std::accumulate(table, table + 4, big);
  switch (neg + 1) {
    case -6: *out++ = 1; break;
    default: *out++ = 2;
  }
  i = big;
  long after = ++i;
  *out++ = after;
  *out++ = i--;
  *out++ = (i += 2) / 2;
  *out++ = (neg - 1) >> 1;
  *out++ = ~(neg + 1) | (neg * 2 & -wide);
  unsigned u = 3;
  wide = u * neg;
  *out++ = wide + (neg + 1) * 2ul;
  wide = 0;
  wide |= neg * 2;
  wide ^= -neg;
  *out++ = wide;
  auto f = [](auto x) { return x < 0; };
  *out++ = f(neg + 1) + 2 * f(-u);
  i = neg;
  i <<= 29;
  i %= neg - 4;
  *out++ = i;
}
