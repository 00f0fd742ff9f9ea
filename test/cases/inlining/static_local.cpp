// A static local exists once, however often its function is inlined.
// flat
#include <inlay/inlay.hpp>

const int* table() {
  static const int values[] = {2, 7, 1, 8};
  return values;
}

template <int N>
const int& slot() {
  static constexpr int value = N;
  return value;
}

INLAY_ENTRY_POINT void probe(long long* out) {
  const int* first = table();
  const int* second = table();
  out[0] = first == second;
  out[1] = (second + 3) - first;
  for (int i = 0; i < 4; ++i) out[2] = out[2] * 10 + table()[i];
  out[3] = &slot<1>() == &slot<1>();
  out[4] = slot<1>() + slot<2>();
}
