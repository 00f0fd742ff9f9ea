// A const reference sees writes to its object, unless a conversion made it refer to a temporary.
// flat
#include <inlay/inlay.hpp>

int watch(const int& seen, int& written) {
  written += 5;
  return seen;
}

long watchWide(const long& seen, int& written) {
  written += 5;
  return seen;
}

void scale(int (&values)[3], const int& factor) {
  for (int& v : values) v *= factor;
}

INLAY_ENTRY_POINT void probe(long long* out) {
  int x = 1;
  out[0] = watch(x, x);
  out[1] = watchWide(x, x);
  out[2] = watch(+x, x);
  out[3] = watch(static_cast<int>(x), x);
  int values[3] = {2, 3, 4};
  scale(values, values[1]);
  for (int i = 0; i < 3; ++i) out[4 + i] = values[i];
}
