// A call under &&, || or ?:, or in a loop header, runs exactly as often as C++ says.
// bind: Ticker=Stepper
// flat
#include <inlay/inlay.hpp>

struct Ticker {
  virtual ~Ticker() = default;
  virtual int tick(int& count) const = 0;
};

struct Stepper : Ticker {
  int tick(int& count) const override {
    count += 1;
    if (count % 4 == 0) return 0;
    return count;
  }
};

INLAY_ENTRY_POINT void probe(const Ticker& t, long long* out) {
  int n = 0;
  out[0] = n > 0 && t.tick(n);
  out[1] = n == 0 || t.tick(n);
  out[2] = n == 0 ? t.tick(n) : -t.tick(n);
  while (t.tick(n)) out[3] += n;
  for (int i = 0; i < 20; i += 1 + t.tick(n)) {
    if (i % 2 == 0) continue;
    out[4] += i;
  }
  do {
    if (n % 2) continue;
    out[5] += n;
  } while (t.tick(n));
  if (n < 0)
    out[6] = 1;
  else if (int v = t.tick(n); v > 3)
    out[6] = v;
  out[7] = sizeof(t.tick(n));
  out[8] = n;
}
