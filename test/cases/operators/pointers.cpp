// Pointer arithmetic, comparison, casts, and pointers to pointers and to arrays.
// flat
#include <inlay/inlay.hpp>

#include <cstddef>
#include <cstdint>

struct Pair {
  short a, b;
};

INLAY_ENTRY_POINT void probe(long long* out) {
  int cells[2][3] = {{1, 2, 3}, {4, 5, 6}};
  int (*row)[3] = cells;
  int* p = &(*(row + 1))[2];
  int** handle = &p;
  out[0] = p - cells[1];
  out[1] = p[-1] + 1 [*row];
  *handle -= 2;
  **handle += 40;
  out[2] = cells[1][0];
  out[3] = (p < p + 1) + (p != nullptr) * 2 + !p * 4;
  void* erased = p;
  const int* const readOnly = static_cast<int*>(erased);
  *const_cast<int*>(readOnly) = 0x01020304;
  out[4] = reinterpret_cast<const unsigned char*>(readOnly)[1];
  Pair pairs[2] = {{1, 2}, {3, 4}};
  out[5] = (pairs + 1)->b + (&pairs[0])->a;
  out[6] = reinterpret_cast<std::uintptr_t>(&pairs[1].b) - reinterpret_cast<std::uintptr_t>(pairs);
  out[7] = offsetof(Pair, b);
}
