// An object that keeps its own address is built in its final place.
#include <inlay/inlay.hpp>

struct Buffer {
  int cells[4] = {};
  int* cursor = cells;
  explicit Buffer(int first) { push(first); }
  Buffer(const Buffer& other) : cursor(cells + (other.cursor - other.cells)) {
    for (int i = 0; i < 4; ++i) cells[i] = other.cells[i];
  }
  void push(int v) { *cursor++ = v; }
};

Buffer make(int n) {
  for (int i = 2; i < n; ++i) {
    if (n % i == 0) return Buffer(i);
  }
  return Buffer(n);
}

INLAY_ENTRY_POINT void probe(long long* out) {
  Buffer a = make(9);
  a.push(5);
  Buffer b = a;
  b.push(6);
  out[0] = a.cells[0] * 100 + a.cells[1] * 10 + a.cells[2];
  out[1] = b.cells[0] * 100 + b.cells[1] * 10 + b.cells[2];
}
