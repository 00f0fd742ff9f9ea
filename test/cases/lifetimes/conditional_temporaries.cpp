// A temporary under &&, || or ?: dies only if it was made, and only when the whole expression ends.
#include <inlay/inlay.hpp>

#include "tracer.hpp"

bool odd(const Tracer& t) {
  const int id = mark(t.id);
  return id % 2 != 0;
}

INLAY_ENTRY_POINT void probe(long long* out) {
  for (int i = 0; i < 2; ++i) {
    out[i] = mark(odd(Tracer(i)) && odd(Tracer(11)));
    out[2 + i] = mark(i == 0 || odd(Tracer(20)));
    out[4 + i] = mark(i ? odd(Tracer(31)) : odd(Tracer(40)));
    const Tracer chosen = i ? Tracer(50) : Tracer(60);
    out[6 + i] = chosen.id;
  }
}
