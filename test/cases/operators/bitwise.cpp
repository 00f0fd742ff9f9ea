// Bitwise operators and shifts, on signed and narrow operands too.
// flat
#include <inlay/inlay.hpp>

INLAY_ENTRY_POINT void probe(long long* out) {
  unsigned a = 0xF0F0u, b = 0x3C3Cu;
  int negative = -20;
  unsigned char byte = 0x81;
  out[0] = (a & b) | (a ^ b) << 4;
  out[1] = a & (b | 0xFFu);
  out[2] = ~a;
  out[3] = ~byte;
  out[4] = negative >> 2;
  out[5] = static_cast<unsigned>(negative) >> 2;
  out[6] = byte << 4;
  out[7] = (a << 20) >> 24;
  out[8] = 1LL << (byte >> 2);
  out[9] = (a bitand b) xor compl b;
  out[10] = (a & 1) == 0;
}
