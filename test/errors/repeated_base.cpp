// A polymorphic base that a class contains twice cannot be used.
#include <inlay/inlay.hpp>

struct Counter {
  virtual int step() const = 0;
};

struct Slow : Counter {
  int step() const override { return 1; }
};

struct Fast : Counter {
  int step() const override { return 10; }
};

struct Both : Slow, Fast {};

// error: 'Both' inherits 'Counter::step' along two paths
int stepOf(const Counter& counter) { return counter.step(); }

INLAY_ENTRY_POINT int probe() {
  Both both;
  return stepOf(static_cast<Fast&>(both));  // note: from entry point 'probe' through 'stepOf'
}
