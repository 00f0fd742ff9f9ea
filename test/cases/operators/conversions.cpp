// Implicit and explicit conversions that truncate, round or change sign.
// flat
#include <inlay/inlay.hpp>

#include <cstdint>

INLAY_ENTRY_POINT void probe(long long* out) {
  int negative = -1, odd = 16777217;
  double fraction = -2.75;
  out[0] = negative + 0u;
  out[1] = negative + 0L;
  out[2] = static_cast<std::int8_t>(odd + 200);
  out[3] = (std::uint16_t)negative;
  out[4] = int(fraction);
  out[5] = static_cast<float>(odd);
  out[6] = static_cast<bool>(fraction / 10) + static_cast<bool>(odd - 1);
  out[7] = static_cast<int>(static_cast<unsigned char>(static_cast<short>(negative)));
  std::uint16_t a = 3, b = 5;
  out[8] = (a - b) / 2;
  out[9] = (std::uint32_t{a} - b) / 2;
  float narrow = 0.1;
  out[10] = narrow > 0.1;
  out[11] = (odd > 0 ? 1 : 2.5) / 2 * 10;
  out[12] = odd > 0 ? static_cast<unsigned>(negative) : 0u;
}
