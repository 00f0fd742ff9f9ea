// An intrinsic type must have the size and alignment of the device's.
// unplaced note: declare it alignas(8)
#include <inlay/inlay.hpp>

// error: 'TooSmall' has 12 bytes aligned to 4, but 'float4' has 16
struct INLAY_INTRINSIC_TYPE("float4") TooSmall {
  float x, y, z;
};

// error: 'Unaligned' has 8 bytes aligned to 4, but 'float2' has 8 bytes aligned to 8
struct INLAY_INTRINSIC_TYPE("float2") Unaligned {
  float x, y;
};

INLAY_ENTRY_POINT float probe(TooSmall a, Unaligned b) { return a.x + b.x; }
