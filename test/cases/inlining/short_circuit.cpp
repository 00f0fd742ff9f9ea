// Calls with statements in them stay under the && and || that guard them.
// flat
#include <inlay/inlay.hpp>

bool visit(long long& log, int id, bool result) {
  log = log * 10 + id;
  if (result) return true;
  return false;
}

bool positive(const int* p) {
  const int value = *p;
  return value > 0;
}

INLAY_ENTRY_POINT void probe(long long* out) {
  for (int i = 0; i < 8; ++i) {
    long long& log = out[i];
    const bool r =
        (visit(log, 1, i & 1) && visit(log, 2, i & 2)) || (!visit(log, 3, i & 4) && visit(log, 4, i & 1));
    out[8 + i] = r;
  }
  const int* missing = nullptr;
  out[16] = missing && positive(missing);
  out[17] = !missing || positive(missing);
}
