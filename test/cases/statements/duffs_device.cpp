// Case labels inside a loop inside the switch.
// flat
#include <inlay/inlay.hpp>

void copy(long long* to, const int* from, int count) {
  int passes = (count + 3) / 4;
  switch (count % 4) {
    case 0:
      do {
        *to++ = *from++;
        [[fallthrough]];
        case 3: *to++ = *from++; [[fallthrough]];
        case 2: *to++ = *from++; [[fallthrough]];
        case 1: *to++ = *from++;
      } while (--passes > 0);
  }
}

INLAY_ENTRY_POINT void probe(long long* out) {
  const int values[] = {1, 2, 3, 4, 5, 6, 7, 8, 9};
  copy(out, values, 7);
  copy(out + 10, values + 1, 8);
  copy(out + 20, values + 8, 1);
}
