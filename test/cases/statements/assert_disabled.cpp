// Under NDEBUG an assert evaluates nothing.
// flags: -DNDEBUG -DANSWER=42
// flat
#include <inlay/inlay.hpp>

#include <cassert>

INLAY_ENTRY_POINT void probe(long long* out) {
  assert(++out[0] < 0);
  out[1] = ANSWER;
}
