// The filter with its sum in the output, for the rows on machine code.
#include <inlay/inlay.hpp>

#include <span>

INLAY_ENTRY_POINT void convolve(int taps, std::span<const float> in, std::span<float> out) {
  inlay::parallel_for(out.size() - taps, [&](std::size_t i) {
    out[i] = 0;
    for (int k = 0; k < taps; ++k) out[i] += in[k] * in[i + k];
  });
}
