// A write to a bound object's scalar member would be lost.
// unplaced note: under 'per_thread'
#include <inlay/inlay.hpp>

struct Source {
  virtual int next() = 0;
};

struct Counter : Source {
  int next() override { return ++count; }  // error: 'Counter::count' is a member of a bound object
  int count = 0;
};

INLAY_ENTRY_POINT int probe(Source& source) { return source.next(); }  // note: through 'Counter::next'
