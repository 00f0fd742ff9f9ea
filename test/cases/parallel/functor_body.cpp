// The body is a function object, and each iteration has locals with destructors of its own.
#include <inlay/inlay.hpp>

struct Commit {
  long long& slot;
  int pending = 0;
  ~Commit() { slot += pending; }
};

struct Body {
  long long* out;
  int scale;
  void operator()(int i) const {
    Commit commit{out[i]};
    commit.pending = i * scale;
    if (i % 2) return;
    commit.pending += 100;
  }
};

INLAY_ENTRY_POINT void probe(long long* out) { inlay::parallel_for(13, Body{out, 3}); }
