// One instantiation used by two sources, an explicit one, and a class complete in only one source.
// flat
#include <inlay/inlay.hpp>

#include "vec.hpp"

INLAY_ENTRY_POINT void probe(long long* out) {
  const Vec<int> v{2, 5};
  out[0] = perpendicular(v).dot({10, 1});
  out[1] = lengthSquared(origin());
}
