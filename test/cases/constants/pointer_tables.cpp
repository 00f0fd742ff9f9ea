// Constants that point at other constants.
// flat
#include <inlay/inlay.hpp>

constexpr int kSmall[] = {1, 2, 3};
constexpr int kLarge[] = {100, 200};
const char* const kNames[] = {"zero", "one"};

struct Slice {
  const int* first;
  int count;
};

constexpr Slice kSlices[] = {{kSmall + 1, 2}, {kLarge, 2}, {nullptr, 0}};
constexpr const int& kAlias = kLarge[1];

INLAY_ENTRY_POINT void probe(long long* out) {
  for (int i = 0; i < 3; ++i) {
    for (int j = 0; j < kSlices[i].count; ++j) out[i] += kSlices[i].first[j];
    out[3 + i] = kNames[i % 2][i];
  }
  out[6] = kSlices[0].first - kSmall;
  out[7] = &kAlias == &kLarge[1];
}
