// Tables of several ranks, of structs, partly initialised, and one that is not const but never written.
// flat
#include <inlay/inlay.hpp>

struct Element {
  char symbol[3];
  double mass;
  int shells[2];
};

constexpr Element kElements[] = {{"H", 1.008, {1}}, {"Li", 6.94, {2, 1}}};
const short kKernel[2][3] = {{1, -2, 3}, {4}};
static unsigned char permutation[8] = {3, 7, 1, 5};
const int kSparse[500] = {1, 2};

struct Filter {
  static constexpr float kTaps[] = {0.25f, 0.5f, 0.25f};
};

INLAY_ENTRY_POINT void probe(long long* out) {
  for (int i = 0; i < 2; ++i) {
    const Element& e = kElements[i];
    out[i] = e.symbol[1] + e.mass * 1000 + e.shells[1];
  }
  for (int i = 0; i < 6; ++i) out[2 + i] = kKernel[i / 3][i % 3] * permutation[permutation[i]];
  for (float tap : Filter::kTaps) out[8] += tap * 100;
  out[9] = kSparse[out[8]] + kSparse[out[8] / 100] + sizeof(kSparse);
}
