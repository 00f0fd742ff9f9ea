// Two sources each have their own function, table and class of one name.
// flat
#include <inlay/inlay.hpp>

static int helper(int x) { return x + 1; }
static const int kTable[] = {1, 2};

namespace {
struct State {
  int a = 30;
  int get() const { return a; }
};
}  // namespace

int fromOther(int i);

INLAY_ENTRY_POINT void probe(long long* out) {
  for (int i = 0; i < 2; ++i) {
    out[i] = helper(kTable[i]) + State().get();
    out[2 + i] = fromOther(i);
  }
}
