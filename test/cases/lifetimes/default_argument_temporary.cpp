// A default argument's temporary belongs to the caller's full expression; a member initialiser is its own.
#include <inlay/inlay.hpp>

#include "tracer.hpp"

int idOf(const Tracer& t = Tracer(1)) { return mark(t.id); }

struct Pair {
  int first = idOf(Tracer(2));
  int second;
  Pair() : second(idOf()) { mark(3); }
};

INLAY_ENTRY_POINT void probe(long long* out) {
  out[0] = mark(idOf() + 10);
  const Pair pair;
  out[1] = pair.first * 10 + pair.second;
}
