// Each operation on _Float16 rounds once.
#include <inlay/inlay.hpp>

#include <algorithm>

struct Texel {
  _Float16 red = 0.1, green = 3;
};

constexpr _Float16 kWeights[] = {0.25, 0.5, 65504};

INLAY_ENTRY_POINT void probe(long long* bits) {
  double out[12];
  Texel texels[2];
  int cursor = 0;
  _Float16 big = 2048, zero{};
  out[0] = _Float16(big + _Float16(cursor + 1));
  out[1] = texels[cursor++].red += 0.3f;
  out[2] = texels[0].green++;
  out[3] = --texels[1].green;
  out[4] = _Float16(1 / -zero) < zero;
  out[5] = _Float16(kWeights[cursor + 1] * 2) > 1e30;
  out[6] = static_cast<int>(texels[0].green) + cursor + !zero;
  // Rounding this to a float first would give a tie.
  out[7] = _Float16(1.00048828125 + cursor * 1e-10);
  out[8] = std::max(kWeights[cursor], texels[0].red);
  float sum = 1;
  sum += texels[1].red;
  out[9] = sum;
  out[10] = _Float16(1e-7f * cursor);
  texels[1].red *= texels[1].red;
  out[11] = texels[1].red;
  for (int i = 0; i < 12; ++i) bits[i] = static_cast<long long>(out[i] * 0x1p30);
}
