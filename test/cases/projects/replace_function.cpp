// A replaced function's body, which allocates, is never read; a signature picks the overload.
// config: replace:
// config:   vendor::triangle(int): mine::triangle
// flat
#include <inlay/inlay.hpp>

#include <numeric>
#include <vector>

namespace vendor {
inline int triangle(int n) {
  std::vector<int> terms(n);
  std::iota(terms.begin(), terms.end(), 1);
  return std::accumulate(terms.begin(), terms.end(), 0);
}
inline int triangle(int base, int height) { return base * height / 2; }
inline int tetrahedron(int n) { return triangle(n) * (n + 2) / 3; }
}  // namespace vendor

namespace mine {
int triangle(int n) { return n * (n + 1) / 2; }
}  // namespace mine

INLAY_ENTRY_POINT void probe(long long* out) {
  out[0] = vendor::tetrahedron(5);
  out[1] = vendor::triangle(4, 5);
}
