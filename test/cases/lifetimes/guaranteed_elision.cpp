// A returned prvalue is built in place, through several calls and into members and elements.
#include <inlay/inlay.hpp>

#include "tracer.hpp"

Tracer make(int n) {
  Tracer local(n + 50);
  for (int i = 0; i < 3; ++i) {
    if (i == n) return Tracer(i);
  }
  return Tracer(99);
}

Tracer relay(int n) { return n > 5 ? Tracer(n) : make(n); }

struct Owner {
  Tracer member;
  explicit Owner(int n) : member(relay(n)) {}
};

INLAY_ENTRY_POINT void probe(long long* out) {
  const Tracer a = relay(1);
  const Tracer b = Tracer(Tracer(relay(7)));
  const Owner owner(4);
  const Tracer pair[2] = {make(0), make(2)};
  out[0] = a.id + b.id + owner.member.id + pair[1].id;
}
