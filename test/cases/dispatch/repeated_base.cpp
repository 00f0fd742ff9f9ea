// A base inherited twice without `virtual` is two objects, each with its own overrider.
#include <inlay/inlay.hpp>

struct Counter {
  int count = 0;
  virtual int step() const = 0;
  void advance() { count += step(); }
};

struct Slow : Counter {
  int step() const override { return 1; }
};

struct Fast : Counter {
  int step() const override { return 10; }
};

struct Both : Slow, Fast {};

void advanceTwice(Counter& counter) {
  counter.advance();
  counter.advance();
}

INLAY_ENTRY_POINT void probe(long long* out) {
  Both both;
  advanceTwice(static_cast<Slow&>(both));
  advanceTwice(static_cast<Fast&>(both));
  both.Fast::advance();
  out[0] = both.Slow::count;
  out[1] = both.Fast::count;
}
