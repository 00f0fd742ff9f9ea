// A mutable closure's state is copied with it, and shared through a reference.
// flat
#include <inlay/inlay.hpp>

template <class F>
int twiceByValue(F f) {
  f();
  return f();
}

template <class F>
int twiceByReference(F& f) {
  f();
  return f();
}

INLAY_ENTRY_POINT void probe(long long* out) {
  int start = 10;
  auto counter = [start]() mutable { return ++start; };
  out[0] = twiceByValue(counter);
  out[1] = twiceByReference(counter);
  auto fork = counter;
  out[2] = counter();
  out[3] = fork() + start;
}
