// Numeric limits and mathematical constants, to the bit.
// flat
#include <inlay/inlay.hpp>

#include <bit>
#include <cstdint>
#include <limits>
#include <numbers>

template <class T, class Bits>
void all(long long* out) {
  using Limits = std::numeric_limits<T>;
  const T values[] = {Limits::min(),         Limits::max(),        Limits::lowest(),
                      Limits::epsilon(),     Limits::denorm_min(), Limits::infinity(),
                      std::numbers::pi_v<T>, std::numbers::e_v<T>, std::numbers::sqrt2_v<T>,
                      std::numbers::ln2_v<T>};
  for (T v : values) *out++ = std::bit_cast<Bits>(v);
  *out = Limits::digits;
}

INLAY_ENTRY_POINT void probe(long long* out) {
  all<float, std::int32_t>(out);
  all<double, std::int64_t>(out + 12);
  out[24] = std::numeric_limits<std::int8_t>::min();
  out[25] = std::numeric_limits<unsigned>::max();
  out[26] = std::numeric_limits<int>::min();
  out[27] = std::numeric_limits<std::uint64_t>::max() >> 1;
}
