// A temporary in a condition dies before the body; a variable declared there lives through it.
#include <inlay/inlay.hpp>

#include "tracer.hpp"

int idOf(const Tracer& t) {
  const int id = t.id;
  return id;
}

struct Guard {
  Tracer tracer;
  explicit operator bool() const { return tracer.id < 32; }
};

INLAY_ENTRY_POINT void probe(long long* out) {
  if (idOf(Tracer(1)) > 0) mark(1);
  for (int i = idOf(Tracer(10)); idOf(Tracer(i)) < 12; i = idOf(Tracer(i + 1))) {
    Tracer body(2);
    if (i == 10) continue;
    mark(i);
  }
  switch (idOf(Tracer(20))) {
    case 20: mark(20); break;
    default: mark(0);
  }
  int n = 30;
  while (Guard guard{Tracer(n++)}) mark(guard.tracer.id);
  if (Tracer t(40); idOf(t) == 0)
    mark(0);
  else
    mark(40);
  out[0] = n;
}
