// Nested blocks that shadow, and declarations that leave no code.
// flat
#include <inlay/inlay.hpp>

INLAY_ENTRY_POINT void probe(long long* out) {
  int x = 1;
  {
    out[0] = x;
    int x = 2;
    {
      using Wide = long long;
      typedef unsigned char Byte;
      enum { kShift = 33 };
      static_assert(sizeof(Wide) == 8);
      const Wide y = x;
      const Byte x = 255;
      out[1] = (y << kShift) + x;
    }
    out[2] = x;
  };
  out[3] = x;
}
