// Types, functions and variables that CUDA already declares.
// flat
// alone
#include <inlay/inlay.hpp>

struct float3 {
  double x, y;
};
struct dim3 {
  int rank;
};
struct int2 {
  char low, high, extra;
};
constexpr int warpSize = 7;
const int gridDim[2] = {11, 13};

float3 make_float3(double x, double y) { return {y, x}; }
int min(int a, int b) { return a - b; }
int max(int a, int b) { return a * b; }
float rsqrtf(float x) { return x + 1; }
int atomicAdd(int* p, int n) { return *p - n; }
float saturate(float x) { return x * 2; }

INLAY_ENTRY_POINT void probe(long long* out) {
  const float3 v = make_float3(1, 2);
  dim3 blockDim{3};
  out[0] = v.x * 10 + v.y;
  out[1] = min(9, 2) * 100 + max(3, 4);
  out[2] = rsqrtf(4) + saturate(3);
  out[3] = atomicAdd(&blockDim.rank, 1);
  out[4] = sizeof(int2) + warpSize + gridDim[blockDim.rank % 2];
}
