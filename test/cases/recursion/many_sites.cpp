// Dozens of calls in one function: nothing may grow with the number of paths through them.
#include "logging.hpp"

#define TEN(F, k) F(k##0) F(k##1) F(k##2) F(k##3) F(k##4) F(k##5) F(k##6) F(k##7) F(k##8) F(k##9)
#define FORTY(F) TEN(F, 1) TEN(F, 2) TEN(F, 3) TEN(F, 4)

unsigned inARow(unsigned seed, int n) {
  unsigned sum = seed;
  if (n == 0) return sum;
#define SITE(k) if ((seed + k) % 7 < 2) sum = sum * 3 + inARow(sum + k, n - 1);
  FORTY(SITE)
#undef SITE
  return sum;
}

// Each site has one more live value than the last.
unsigned allLive(unsigned seed, int n) {
  if (n == 0) return seed;
#define SITE(k) const unsigned value##k = (seed + k) % 9 == 0 ? allLive(seed * 5 + k, n - 1) : seed ^ k;
  FORTY(SITE)
#undef SITE
  unsigned sum = 0;
#define USE(k) sum = sum * 3 + value##k;
  FORTY(USE)
  return sum;
}

bool oneExpression(Log& log, int seed, int n) {
  if (n == 0) return log.note(seed) % 23 == 0;
#define SITE(k) || ((seed + k) % 6 == 0 && oneExpression(log, seed + k / 2, n - 1))
  return false FORTY(SITE);
#undef SITE
}

int oneSwitch(int choice, int n) {
  if (n == 0) return choice;
  switch (choice % 40 + 10) {
#define SITE(k) case k: return oneSwitch(choice * 7 % 1000 + k, n - 1) + k * n;
    FORTY(SITE)
#undef SITE
  }
  return -1;
}

// Every early return has more to destroy.
int withCleanups(Log& log, int seed, int n) {
  if (n == 0) return seed;
#define SITE(k)                 \
  const Traced traced##k(log, k); \
  if ((seed + k) % 3 == 0 && withCleanups(log, seed + k / 2, n - 1) % 5 == 0) return k;
  TEN(SITE, 1)
  return seed + 1;
}

INLAY_ENTRY_POINT void probe(long long* out) {
  Log logs[] = {{out[16]}, {out[17]}};
  for (int seed = 0; seed < 9; ++seed) {
    out[0] ^= inARow(seed, 2);
    out[1] ^= allLive(seed, 3);
    out[2] = out[2] * 2 + oneExpression(logs[0], seed, 2);
    out[3] += oneSwitch(seed, 20);
    out[4] += withCleanups(logs[1], seed, 3);
  }
}
