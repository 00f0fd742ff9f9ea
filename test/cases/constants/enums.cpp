// Enumerations: underlying types, promotion, flags with operators, and values with no name.
// flat
#include <inlay/inlay.hpp>

enum Direction { North, East = 5, South, West = -1 };
enum class Bits : unsigned char { None = 0, Read = 1, Write = 2, High = 128 };
enum class Big : long long { Far = 1LL << 40 };
enum class Other { None = 9, Read };

constexpr Bits operator|(Bits a, Bits b) {
  return static_cast<Bits>(static_cast<int>(a) | static_cast<int>(b));
}

struct Grid {
  enum { kRows = 3, kCells = kRows * kRows };
};

INLAY_ENTRY_POINT void probe(long long* out) {
  Direction d = South;
  out[0] = d + West;
  const Bits bits = Bits::Read | Bits::High;
  out[1] = static_cast<int>(bits) + sizeof(bits) * 1000;
  out[2] = static_cast<long long>(Big::Far) + Grid::kCells;
  using enum Other;
  out[3] = static_cast<int>(Read) + (Other{} < None);
  out[4] = static_cast<int>(static_cast<Bits>(out[1] % 256));
  d = static_cast<Direction>(d - 1);
  out[5] = d == East;
}
