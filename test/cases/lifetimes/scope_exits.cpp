// Locals die in reverse order at break, continue, goto and return, before the caller goes on.
#include <inlay/inlay.hpp>

#include "tracer.hpp"

int walk(int stop) {
  Tracer outer(1);
  for (int i = 0; i < 4; ++i) {
    Tracer pass(10 + i);
    if (i == 0) continue;
    Tracer late(20 + i);
    if (i == stop) return mark(late.id);
    if (i == 2 && stop == 8) goto finish;
    if (i == 2) break;
  }
  mark(2);
finish:
  Tracer last(3);
  return last.id;
}

INLAY_ENTRY_POINT void probe(long long* out) {
  out[0] = mark(walk(1));
  out[1] = mark(walk(8));
  out[2] = mark(walk(9));
}
