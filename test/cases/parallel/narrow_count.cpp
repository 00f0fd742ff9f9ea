// With the largest 8-bit count the index does not wrap, and the body gets the count's type.
// flat
#include <inlay/inlay.hpp>

#include <cstdint>

INLAY_ENTRY_POINT void probe(long long* out) {
  inlay::parallel_for(std::uint8_t{255}, [&](auto i) {
    if (i % 8 == 6) out[i / 8] += i * 10 + sizeof(i);
  });
}
