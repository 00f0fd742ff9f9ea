// Implicit special members visit bases, members and array elements in order.
#include <inlay/inlay.hpp>

#include <utility>

#include "tracer.hpp"

struct Base {
  Tracer inBase{1};
};
struct Whole : Base {
  Tracer first{2};
  int plain = 5;
  Tracer many[2] = {Tracer(3), Tracer(4)};
};

INLAY_ENTRY_POINT void probe(long long* out) {
  Whole a;
  a.plain = 6;
  Whole b = a;
  Whole c = std::move(b);
  b = a;
  a = std::move(c);
  out[0] = a.many[1].id + a.plain;
  out[1] = b.inBase.id + b.plain;
}
