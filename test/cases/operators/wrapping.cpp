// Under -fwrapv signed overflow wraps, in every operator that can overflow.
// flags: -fwrapv
// flat
#include <inlay/inlay.hpp>

#include <cstdint>

int noise(int x) {
  x = (x << 13) ^ x;
  return x * (x * x * 15731 + 789221) + 1376312589;
}

INLAY_ENTRY_POINT void probe(long long* out) {
  for (int i = 0; i < 4; ++i) out[i] = noise(i * 1000 + 57);
  int high = INT32_MAX, low = INT32_MIN;
  out[4] = high + 1 < high;
  out[5] = low - 1;
  out[6] = -low;
  out[7] = high++;
  out[8] = --high;
  high *= 3;
  low -= 5;
  out[9] = high;
  out[10] = low;
  std::int64_t wide = INT64_MAX;
  wide += 10;
  out[11] = wide * 31;
  std::uint16_t half = 65535;
  out[12] = half * half;
}
