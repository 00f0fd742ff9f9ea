// Declarations in conditions, their scope, and conversions to bool.
// flat
#include <inlay/inlay.hpp>

struct Reading {
  int value;
  explicit operator bool() const { return value > 0; }
};

const int* find(const int* values, int wanted) { return values[0] == wanted ? values : nullptr; }

INLAY_ENTRY_POINT void probe(long long* out) {
  const int values[] = {4};
  if (const int* p = find(values, 4)) out[0] = *p;
  if (Reading r{-3})
    out[1] = 1;
  else
    out[1] = r.value;
  if (int a = 2, b = 3; a > b)
    out[2] = a;
  else if (double d = 0.25 * b)
    out[2] = d * 100;
  int left = 3;
  while (Reading r{left--}) out[3] += r.value;
  if (out[3] > 1) [[likely]] {
    if (out[3] > 100) out[4] = 1;
  } else {
    out[4] = 2;
  }
}
