// Each level of a recursion destroys its own locals, and the guarded call runs only when asked.
#include <inlay/inlay.hpp>

struct Depth {
  long long& log;
  int level;
  ~Depth() { log = log * 10 + level; }
};

int descend(long long& log, int level) {
  const Depth depth{log, level};
  return level == 4 ? 0 : descend(log, level + 1) + level;
}

INLAY_ENTRY_POINT void probe(long long* out) {
  out[0] = descend(out[1], 1);
  out[2] = out[0] < 0 && descend(out[3], 1);
}
