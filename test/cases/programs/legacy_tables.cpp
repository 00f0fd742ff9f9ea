// A C++17 numerical library: static tables, sentinels, layout pragmas and attributes.
// flags: -std=c++17
#include <array>
#include <cassert>
#include <cfloat>
#include <climits>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <inlay/inlay.hpp>
#include <stdexcept>
#include <string>
#define LIKELY(x) __builtin_expect(!!(x), 1)
#define COLOURS(X) X(red, 0xff0000) X(green, 0xff00) X(blue, 0xff)
#define AS_ENUM(name, value) name,
#define AS_ROW(name, value) {#name, value},

enum Colour { COLOURS(AS_ENUM) colourCount };

static const struct {
  char name[8];
  unsigned rgb;
} colours[colourCount] = {COLOURS(AS_ROW)};
#pragma pack(push, 2)

struct FileHeader {
  char magic;
  std::uint32_t size;
  double scale;
  std::uint16_t tail[3];
};
#pragma pack(pop)

struct Wire {
  std::uint8_t version : 4, : 2, flag : 1, : 0;
  std::int16_t delta : 9;
  Colour colour : 3;
  std::uint64_t stamp : 33;
} __attribute__((packed));
typedef float Mat[2][2];
typedef int __attribute__((may_alias)) Word;
extern "C" {
static inline __attribute__((always_inline)) void transpose(Mat m) {
  float t = m[0][1];
  m[0][1] = m[1][0];
  m[1][0] = t;
}
}

static void axpy(int n, double a, const double* __restrict x, double* __restrict y) {
#pragma GCC ivdep
  for (int i = 0; i < n; ++i) y[i] += a * x[i];
}

double gammln(double xx) {
  static const double cof[6] = {76.18009172947146,  -86.50532032941677,    24.01409824083091,
                                -1.231739572450155, 0.1208650973866179e-2, -0.5395239384953e-5};
  static double stp = 2.5066282746310005;
  double x, y, tmp, ser = 1.000000000190015;
  if (xx <= 0) throw std::domain_error("bad argument " + std::to_string(xx));
  y = x = xx;
  tmp = x + 5.5;
  tmp -= (x + 0.5) * log(tmp);
  for (int j = 0; j <= 5; j++) ser += cof[j] / ++y;
  return -tmp + log(stp * ser / x);
}

float invSqrt(float x) {
  Word i = 0x5f3759df - (*(Word*)&x >> 1);
  float y;
  std::memcpy(&y, &i, 4);
  return y * (1.5F - .5f * x * y * y);
}

const int* primes() {
  static const int p[] = {2, 3, 5, 7, 0};
  return p;
}

static const double row0[] = {1, 2}, *const rows[] = {row0, nullptr};

template <int N>
struct Fact {
  enum { value = N * Fact<N - 1>::value };
};
template <>
struct Fact<0> {
  enum { value = 1 };
};

enum { Big = 0x80000000, Small = 1 };
enum { Minus = -1 };

INLAY_ENTRY_POINT void probe(long long* out) {
  for (auto& c : colours) out[0] += c.rgb * std::strlen(c.name);
  FileHeader h{};
  unsigned char raw[sizeof h];
  h.size = 0x01020304;
  h.scale = 0x1.8p3;
  h.tail[2] = 07'7;
  std::memcpy(raw, &h, sizeof h);
  out[1] = raw[2] + raw[12] * 256 + raw[18] * 65536 + sizeof raw;
  Wire w;
  std::memset(&w, 0, sizeof w);
  w.version = 9;
  w.flag--;
  out[2] = w.delta = 300 + out[31];
  w.colour = blue;
  w.stamp = ~w.stamp;
  std::memcpy(&out[3], &w, sizeof w);
  out[4] = w.stamp + 1;
  Mat m = {1, 2, 3, 4};
  transpose(m);
  out[5] = m[0][1];
  double x[3] = {1, 2, 3}, y[3] = {};
  axpy(3, 2, x, y);
  out[6] = y[2];
  out[7] = std::lround(gammln(7.5) * 1e6);
  out[8] = invSqrt(4) * 1e4;
  for (const int* p = primes(); LIKELY(*p); ++p) out[9] += *p;
  out[10] = Fact<10>::value + (Small - 2 < 0) + (Minus < 0u) * 2 + -Big;
  out[11] = (FLT_MAX > 1e38) + (DBL_MIN / 4 > 0) * 2 + (LLONG_MIN < -LLONG_MAX) * 4 + (UINT_MAX + 1 == 0) * 8;
  volatile float sum = 1e8f;
  sum = sum + 1;
  out[12] = sum;
  if (int n = out[5]; n > 2) out[13] = - -n + +-n - (-n);
  assert(out[5] == 3 && "transposed");
  out[14] = u"é"[0] + U"😀"[0] + L"ab"[1] + R"(a\n")"[3] + sizeof "a\0b" + "a\0b"[2] + __func__[0];
  out[15] = rows[0][1];
  bool flags = 256 & 0x100;
  flags += 2;
  flags ^= true;
  out[16] = flags;
  unsigned char u = 200;
  u >>= 1;
  u *= 2.9 - 0.5;
  out[17] = ~u;
  out[18] = 1 / 3.f * 3e9;
  out[19] = 16777217 == 16777216.f;
}
