// A count of zero runs nothing, even though it is unsigned.
// flat
#include <inlay/inlay.hpp>

#include <cstddef>

INLAY_ENTRY_POINT void probe(long long* out) {
  out[31] = 7;
  inlay::parallel_for(std::size_t{0}, [&](std::size_t i) { out[i] = 1; });
}
