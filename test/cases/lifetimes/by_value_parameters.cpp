// A by-value parameter is copied even if it is unused, and outlives the callee's locals.
#include <inlay/inlay.hpp>

#include <utility>

#include "tracer.hpp"

void ignore(Tracer) {}

void change(Tracer t, long long& result) {
  Tracer local(9);
  t.id += 1;
  if (t.id > 100) {
    result = t.id;
    return;
  }
  result = -t.id;
}

INLAY_ENTRY_POINT void probe(long long* out) {
  Tracer a(1);
  ignore(a);
  change(a, out[0]);
  change(Tracer(2), out[1]);
  change(std::move(a), out[2]);
  out[3] = mark(a.id);
}
