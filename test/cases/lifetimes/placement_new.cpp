// Objects made in local storage and destroyed by hand.
#include <inlay/inlay.hpp>

#include <memory>
#include <new>

#include "tracer.hpp"

union Slot {
  Tracer tracer;
  Slot() {}
  ~Slot() {}
};

INLAY_ENTRY_POINT void probe(long long* out) {
  alignas(Tracer) unsigned char storage[sizeof(Tracer)];
  Tracer* t = new (storage) Tracer(1);
  out[0] = t->id;
  t->~Tracer();
  Slot slot;
  for (int i = 2; i < 4; ++i) {
    std::construct_at(&slot.tracer, i);
    out[i] = slot.tracer.id;
    std::destroy_at(&slot.tracer);
  }
}
