// An early return must not become a jump past the initialisations that follow it.
// flat
#include <inlay/inlay.hpp>

struct Box {
  int low = 1, high = 9;
};

int measure(int n) {
  for (int i = 0; i < 3; ++i) {
    if (n == i) return -i;
  }
  const int doubled = n * 2;
  Box box;
  for (int i = box.low; i < box.high; ++i) {
    if (i == doubled) return 50;
  }
  const int& high = box.high;
  int table[2] = {doubled, high};
  return table[n % 2];
}

INLAY_ENTRY_POINT void probe(long long* out) {
  for (int i = 0; i < 8; ++i) {
    const int first = measure(i);
    const int second = measure(i + 1);
    out[i] = first * 100 + second;
  }
}
