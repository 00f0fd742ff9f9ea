// printf keeps its order, its escapes and the promotions of its arguments.
// flat
#include <inlay/inlay.hpp>

#include <cstdio>

int noisy(int n) {
  std::printf("noisy %d\n", n);
  return n + 1;
}

INLAY_ENTRY_POINT void probe(long long* out) {
  const short small = -3;
  const float third = 1.0f / 3;
  std::printf("%d %u %lld %c %s %5.2f%%\n", small, 4000000000u, 1LL << 40, 'x', "text", third);
  printf("tab\t\"quoted\" back\\slash // virtual /* #include */\n");
  std::printf("outer %d\n", noisy(noisy(1)));
  out[0] = out[1] > 0 && noisy(9);
}
