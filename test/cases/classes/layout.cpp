// Alignment, packing and empty bases leave every member at its offset.
// flat
#include <inlay/inlay.hpp>

#include <cstddef>
#include <cstring>

struct alignas(16) Aligned {
  char tag;
};
struct Empty {};
struct Compact : Empty {
  int value;
};
struct Padded {
  char a;
  alignas(8) short b;
  Aligned c;
};

#pragma pack(push, 1)
struct Packed {
  char tag;
  int value;
};
#pragma pack(pop)

template <class T>
long long stride() {
  T items[2] = {};
  return reinterpret_cast<char*>(items + 1) - reinterpret_cast<char*>(items);
}

INLAY_ENTRY_POINT void probe(long long* out) {
  out[0] = stride<Aligned>();
  out[1] = stride<Compact>();
  out[2] = stride<Padded>();
  out[3] = stride<Packed>();
  out[4] = offsetof(Padded, b) + alignof(Padded);
  const unsigned char bytes[5] = {1, 2, 3, 0, 0};
  Packed packed;
  std::memcpy(&packed, bytes, sizeof packed);
  out[5] = packed.value;
}
