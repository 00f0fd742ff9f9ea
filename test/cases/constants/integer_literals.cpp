// Integer and character literals keep their value and type; NVRTC lacks the macros and typedefs.
// flat
#include <inlay/inlay.hpp>

#include <climits>
#include <cstdint>

INLAY_ENTRY_POINT void probe(long long* out) {
  out[0] = 0b1010 + 017 + 0xfF + 1'000;
  out[1] = 0xFFFFFFFF + 1;
  out[2] = 4294967295 + 1;
  out[3] = INT_MIN;
  out[4] = LLONG_MIN;
  out[5] = UINT64_MAX / 3;
  out[6] = sizeof(INT_MIN) * 100 + sizeof('a') * 10 + sizeof(1L);
  out[7] = '\0' + '\'' + '\\' + '\x7f' + '\101';
  out[8] = L'a' + u'\u00e9' + U'\U0001F600' + u8'b';
  out[9] = static_cast<signed char>('\xff');
  constexpr int kLowest = INT_MIN;
  out[10] = static_cast<unsigned>(out[0]) + kLowest / -2;
  out[11] = true + true + std::int8_t{-128};
}
