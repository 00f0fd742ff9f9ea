// The object of a call is evaluated once, even when the member is static or ignores `this`.
// flat
#include <inlay/inlay.hpp>

struct Tool {
  int uses;
  static int version() { return 3; }
  int constant() const { return 4; }
  int twice() const { return uses + uses; }
  static constexpr int kSize = 5;
};

Tool& fetch(Tool& tool) {
  ++tool.uses;
  return tool;
}

INLAY_ENTRY_POINT void probe(long long* out) {
  Tool tool{0};
  out[0] = fetch(tool).version();
  out[1] = fetch(tool).constant();
  out[2] = fetch(tool).twice();
  out[3] = fetch(tool).kSize;
  fetch(tool).uses *= 10;
  out[4] = tool.uses;
}
