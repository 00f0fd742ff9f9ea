// Prefix and postfix steps on integers that wrap, floats and pointers; the comma operator.
// flat
#include <inlay/inlay.hpp>

int second(int, int b) { return b; }

INLAY_ENTRY_POINT void probe(long long* out) {
  int i = 5;
  out[0] = i++;
  out[1] = ++i;
  out[2] = i--;
  out[3] = -(--i);
  ++ ++i;
  unsigned char byte = 255;
  signed char tiny = 127;
  float f = 0.5f;
  out[4] = ++byte;
  out[5] = ++tiny;
  out[6] = ++f * 10;
  int cells[3] = {1, 2, 3};
  int* p = cells;
  out[7] = *p++;
  out[8] = (*p)++;
  out[9] = ++*p;
  out[10] = *++p;
  int last = (i += 2, i * 2);
  out[11] = second(0, (++last, last + 1));
}
