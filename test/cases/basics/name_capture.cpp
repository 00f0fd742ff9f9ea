// Callee locals, caller locals, globals and CUDA's own names collide.
// bind: Sum=Squares
// flat
#include <inlay/inlay.hpp>

constexpr int scale = 3;
namespace other {
constexpr int scale = 100;
inline int min(int a, int b) { return a + b; }
struct float2 {
  int x, y, z;
};
}  // namespace other

struct Sum {
  virtual ~Sum() = default;
  virtual int upTo(int n) const = 0;
};

struct Squares : Sum {
  int upTo(int n) const override {
    int sum = 0;
    for (int i = 0; i < n; ++i) sum += i * i * scale;
    int result = sum + other::scale;
    return result;
  }
};

INLAY_ENTRY_POINT void probe(const Sum& s, long long* out) {
  int scale = 7, sum = 2, result = 1, threadIdx = 5, warpSize = 6;
  for (int i = 0; i < 4; ++i) {
    int n = s.upTo(i + sum);
    out[i] = n * scale + result;
  }
  other::float2 p{threadIdx, warpSize, 9};
  out[4] = other::min(p.x, p.y) * p.z;
}
