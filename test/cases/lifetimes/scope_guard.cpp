// A result is computed before the guards that change what it was computed from.
#include <inlay/inlay.hpp>

template <class F>
struct Finally {
  F action;
  ~Finally() { action(); }
};
template <class F>
Finally(F) -> Finally<F>;

int readThenReset(int& counter) {
  Finally reset{[&] { counter = 0; }};
  if (counter > 5) return counter;
  Finally twice{[&] { counter *= 2; }};
  return counter + 100;
}

int localResult() {
  int value = 1;
  Finally spoil{[&] { value = -1; }};
  return value;
}

INLAY_ENTRY_POINT void probe(long long* out) {
  int counter = 7;
  out[0] = readThenReset(counter);
  out[1] = readThenReset(counter);
  out[2] = localResult();
  out[3] = counter;
}
