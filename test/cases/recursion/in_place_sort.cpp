// Recursion through pointers and references, with locals that each level keeps.
#include <inlay/inlay.hpp>

void swap(int& a, int& b) {
  const int t = a;
  a = b;
  b = t;
}

void sort(int* first, int* last, long long& calls) {
  ++calls;
  if (last - first < 2) return;
  int* split = first;
  for (int* p = first + 1; p != last; ++p) {
    if (*p < *first) swap(*++split, *p);
  }
  swap(*first, *split);
  sort(first, split, calls);
  sort(split + 1, last, calls);
}

INLAY_ENTRY_POINT void probe(long long* out) {
  int values[] = {5, 9, 1, 7, 3, 8, 2};
  sort(values, values + 7, out[7]);
  for (int i = 0; i < 7; ++i) out[i] = values[i];
}
