// memcpy and memset for punning and clearing; memmove with overlap; memcmp and strlen.
// flat
#include <inlay/inlay.hpp>

#include <cstdint>
#include <cstring>

struct Sample {
  std::int16_t a, b;
};

std::uint32_t bitsOf(float x) {
  std::uint32_t bits;
  std::memcpy(&bits, &x, sizeof bits);
  return bits;
}

INLAY_ENTRY_POINT void probe(long long* out) {
  out[0] = bitsOf(-1.25f);
  Sample samples[3];
  std::memset(samples, 0xFF, sizeof samples);
  std::memset(&samples[1], 1, 2);
  memcpy(samples + 2, samples + 1, sizeof(Sample));
  out[1] = samples[2].a * 10 + samples[2].b;
  char text[] = "abcdef";
  std::memmove(text + 1, text, 4);
  out[2] = text[4] * 1000 + text[1];
  out[3] = (std::memcmp(text, "aab", 3) == 0) + 2 * (std::memcmp(text, "ab", 2) < 0) + 4 * std::strlen(text);
}
