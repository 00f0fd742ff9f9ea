// A reference extends the life of its temporary, or of the object around it, but not of arguments.
#include <inlay/inlay.hpp>

#include "tracer.hpp"

struct Both {
  Tracer first, second;
};
struct View {
  const Tracer& target;
};

Tracer successor(const Tracer& t) { return Tracer(t.id + 1); }

INLAY_ENTRY_POINT void probe(long long* out) {
  {
    const Tracer& kept = successor(Tracer(1));
    Tracer&& movable = Tracer(10);
    movable.id += 1;
    out[0] = mark(kept.id + movable.id);
  }
  {
    const Tracer& part = Both{Tracer(20), Tracer(21)}.first;
    const View view{Tracer(30)};
    const auto& [a, b] = Both{Tracer(40), Tracer(41)};
    out[1] = mark(part.id + view.target.id + a.id + b.id);
  }
  mark(0);
}
