// A code base that has its own float3, dim3, min, norm and other names that CUDA declares.
// alone
#include <inlay/inlay.hpp>

struct float3 {
  float x, y, z, pad = 4;
};
struct dim3 {
  int n;
};
struct half {
  short bits;
};
typedef long uint2;
struct Span {
  int lo, hi;
};

enum cudaError { cudaSuccess = 5 };
enum Kind { INFINITY_, NAN, EOF, DOMAIN, OVERFLOW, M_PI, CHAR_BIT, stdin };

float3 make_float3(float x, float y, float z) { return {z, y, x}; }

template <class T>
T min(T a, T b) {
  return a < b ? b : a;
}

int max(int a, int b) { return a + b; }

float rsqrt(float x) { return x + 1; }
float saturate(float x) { return x * 2; }
double norm(int n, const double* p) { return p[n]; }

namespace m {
double sin(double x) { return x + 1; }
int abs(int x) { return x - 1; }
int clock() { return 3; }
int y1 = 2, j0 = 3;
const int time = 9;
int select(int x) { return x; }
int index(int x) { return -x; }
}  // namespace m

const int warpSize = 7;
struct Particle {
  int blockIdx, errno, unix_, assert, major, minor;
  static int threadIdx() { return 4; }
};

int atomicAdd(int* p, int v) { return *p -= v; }

namespace a {
struct Node {
  int v;
};
int get(Node n) { return n.v; }
const int k = 1;
}  // namespace a
namespace b {
struct Node {
  long v;
};
int get(Node n) { return -n.v; }
const int k = 2;
}  // namespace b

int scale(long x) { return 1; }
int scale(long long x) { return 2; }
int scale(char) { return 3; }
int scale(signed char) { return 4; }
int scale(char8_t) { return 5; }
int scale(unsigned char) { return 6; }
int scale(wchar_t) { return 7; }
int scale(int) { return 8; }

INLAY_ENTRY_POINT void probe(long long* out) {
  int gridDim = 3, size_t = 2;
  double v[] = {1, 2, 3};
  out[0] = make_float3(1, 2, 3).x + sizeof(float3);
  out[1] = min(1, 2) + max(3, 4) * 10 + min(1.f, 5.f) * 100;
  out[2] = rsqrt(3) + saturate(4) + norm(2, v);
  out[3] = m::sin(3) + __builtin_sin(1.) * 100 + m::abs(-4) + m::clock() + m::y1 * m::j0 + m::time +
           m::select(1) + m::index(2);
  Particle p{1, 2, 3, 4, 5, 6};
  out[4] = p.blockIdx + p.errno + p.assert + p.major + p.threadIdx() + warpSize + dim3{gridDim}.n +
           half{3}.bits + Span{1, size_t}.hi;
  out[5] = atomicAdd(&gridDim, 5);
  for (Kind k = NAN; k <= stdin; k = Kind(k + 1)) {
    out[6] += k == M_PI ? cudaSuccess : 1;
    if (k == stdin) break;
  }
  int k = 5, get = 2;
  out[7] = a::get({k}) + b::get({get}) * a::k + b::k * k;
  out[8] = scale(1L) + 10 * scale(1LL) + 100 * scale('a') + 1000 * scale((signed char)1) +
           10000 * scale(u8'a') + 100000 * scale((unsigned char)1) + 1000000 * scale(L'a') +
           10000000 * scale(1);
  double π = 3, Δt = 2;
  out[9] = π * Δt;
}
