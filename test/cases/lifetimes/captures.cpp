// A closure copies its captures when it is made or copied, and destroys them with itself.
#include <inlay/inlay.hpp>

#include <utility>

#include "tracer.hpp"

template <class F>
void callCopy(F f, long long& result) {
  result = f();
}

INLAY_ENTRY_POINT void probe(long long* out) {
  Tracer t(1);
  {
    auto byCopy = [t] { return mark(t.id); };
    out[0] = byCopy();
    callCopy(byCopy, out[1]);
  }
  out[2] = [&t] { return mark(t.id); }();
  auto owner = [moved = std::move(t)]() mutable { return ++moved.id; };
  owner();
  out[3] = mark(owner());
}
