// The temporary that a range-for walks lives until the loop ends, however it ends.
#include <inlay/inlay.hpp>

#include "tracer.hpp"

struct Bag {
  Tracer items[3];
  const Tracer* begin() const { return items; }
  const Tracer* end() const { return items + 3; }
};

Bag makeBag(int n) { return {{Tracer(n), Tracer(n + 1), Tracer(n + 2)}}; }

int firstEven(int n) {
  for (Tracer copy : makeBag(n)) {
    if (copy.id % 2 == 0) return copy.id;
  }
  return 0;
}

INLAY_ENTRY_POINT void probe(long long* out) {
  out[0] = mark(firstEven(1));
  for (const Tracer& t : makeBag(10)) out[1] += mark(t.id);
}
