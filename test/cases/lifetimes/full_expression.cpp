// Temporaries die at the end of their full expression: after the outer call, before the next statement.
#include <inlay/inlay.hpp>

#include "tracer.hpp"

int idOf(const Tracer& t) {
  if (t.id < 0) return 0;
  return mark(t.id);
}

const Tracer& same(const Tracer& t) { return t; }

INLAY_ENTRY_POINT void probe(long long* out) {
  out[0] = mark(idOf(Tracer(1)) + 1);
  mark(100);
  const int first = idOf(same(Tracer(2))), second = idOf(Tracer(3));
  out[1] = first + second;
  out[2] = (Tracer(4), idOf(Tracer(5)));
  Tracer{6};
  out[3] = idOf(Tracer(idOf(Tracer(7)) + 1));
}
