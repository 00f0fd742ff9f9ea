// Bit counting and rotation at each width, zero included, and bit_cast between structs.
// flat
#include <inlay/inlay.hpp>

#include <bit>
#include <cstdint>

template <class T>
void all(T x, long long* out) {
  out[0] = std::popcount(x) * 10000 + std::countl_zero(x) * 100 + std::countr_zero(x);
  out[1] = std::countl_one(x) * 10000 + std::countr_one(x) * 100 + std::bit_width(x);
  out[2] = std::rotl(x, 3);
  out[3] = std::rotr(x, 5);
  out[4] = std::bit_floor(x) + std::has_single_bit(x);
  out[5] = std::bit_ceil(static_cast<T>(x / 4));
}

struct Halves {
  std::uint16_t low, high;
};

INLAY_ENTRY_POINT void probe(long long* out) {
  all<std::uint8_t>(0xD3, out);
  all<std::uint16_t>(0x0400, out + 6);
  all<std::uint32_t>(0, out + 12);
  all<std::uint32_t>(0x00F01230, out + 18);
  all<std::uint64_t>(0x0000F00000001200, out + 24);
  out[30] = std::bit_cast<Halves>(1.5f).high;
  out[31] = std::endian::native == std::endian::little;
}
