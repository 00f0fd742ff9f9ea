// Each copy, move and assignment happens exactly where C++ has one.
#include <inlay/inlay.hpp>

#include <utility>

#include "tracer.hpp"

Tracer copyOf(const Tracer& t) { return t; }
Tracer stolen(Tracer& t) { return std::move(t); }

INLAY_ENTRY_POINT void probe(long long* out) {
  Tracer a(1);
  Tracer b = a;
  Tracer c = std::move(a);
  a = b;
  b = Tracer(2);
  c = copyOf(b);
  const Tracer d = stolen(c);
  const Tracer e = static_cast<const Tracer&&>(d);
  std::swap(a, b);
  out[0] = a.id;
  out[1] = b.id;
  out[2] = c.id;
  out[3] = e.id;
}
