// Folds keep their direction, grouping, order and short circuit, also when empty.
// flat
#include <inlay/inlay.hpp>

template <int... N>
int scaled() {
  return (N + ...) * 2;
}
template <class... T>
int leftMinus(T... v) {
  return (... - v);
}
template <class... T>
int rightMinus(T... v) {
  return (v - ... - 0);
}

bool note(long long& log, int n) {
  log = log * 10 + n;
  return n != 2;
}

template <class... T>
bool all(long long& log, T... v) {
  log += sizeof...(v);
  return (note(log, v) && ...);
}
template <class... T>
void each(long long& log, T... v) {
  (note(log, v), ...);
}

INLAY_ENTRY_POINT void probe(long long* out) {
  out[0] = scaled<3, 4>();
  out[1] = leftMinus(10, 3, 2);
  out[2] = rightMinus(10, 3, 2) + rightMinus();
  out[3] = all(out[4], 1, 2, 3) + 2 * all(out[5]);
  each(out[6], 3, 2, 1);
}
