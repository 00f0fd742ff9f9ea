// Tables defined in another source, and an inline one that both sources share.
// flat
#include <inlay/inlay.hpp>

#include "tables.hpp"

INLAY_ENTRY_POINT void probe(long long* out) {
  for (int i = 0; i < 4; ++i) out[i] = kPrimes[Noise::kPermutation[i]] * kScale;
  out[4] = sharedTable() == kShared;
}
