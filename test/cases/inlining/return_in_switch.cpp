// Returns, breaks and fall-through in a callee's switch, called from a case of the caller's switch.
// flat
#include <inlay/inlay.hpp>

int classify(int n) {
  int score = 0;
  switch (n) {
    case 0: return 100;
    case 1: score += 1; [[fallthrough]];
    case 2:
      if (score) return score + 20;
      break;
    default: score = -n;
  }
  return score * 2;
}

INLAY_ENTRY_POINT void probe(long long* out) {
  for (int i = 0; i < 12; ++i) {
    switch (i % 3) {
      case 0: out[i] = classify(i / 3); break;
      case 1: out[i] = classify(i / 3) + 1000; [[fallthrough]];
      default: out[i] += classify(i % 4);
    }
  }
}
