// A goto or a case may enter an if whose condition has become statements, and must skip no initialisation.
// flat
#include <inlay/inlay.hpp>

int next(int& count) {
  const int before = count;
  count += 3;
  return before * before;
}

INLAY_ENTRY_POINT void probe(long long* out) {
  int count = 1;
  int round;
  for (round = 0; round < 3; ++round) {
    if (round == 1) goto inside;
    if (next(count) + next(count) > 20) {
    inside:
      out[round] += count;
    }
    switch (round) {
      case 0:
        if (next(count) > 0) {
          [[fallthrough]];
          case 1: out[4 + round] = count;
        }
    }
  }
}
