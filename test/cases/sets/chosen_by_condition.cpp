// A pointer or reference leads to one of several local objects, and writes reach the one that it chose.
#include <inlay/inlay.hpp>

struct Counter {
  virtual int next() = 0;
  int calls = 0;
};

struct Up : Counter {
  int value = 1;
  int next() override { return ++calls, value += 2; }
};

struct Down : Counter {
  long value = 100;
  int next() override { return ++calls, static_cast<int>(value -= 7); }
};

struct FastUp : Up {
  int next() override { return Up::next() + Up::next(); }
};

Counter& choose(int which, Up& up, Down& down) {
  if (which % 3 == 0) return up;
  return down;
}

INLAY_ENTRY_POINT void probe(long long* out) {
  Up up;
  Down down;
  FastUp fast;
  Counter* last = nullptr;
  for (int i = 0; i < 9; ++i) {
    Up& rising = i % 2 == 0 ? up : fast;
    Counter& counter = choose(i, rising, down);
    out[i] = counter.next();
    out[9 + i] = last == &counter ? -1 : last ? last->calls : -2;
    last = &counter;
  }
  out[20] = up.value + 1000 * up.calls;
  out[21] = down.value + 1000 * down.calls;
  out[22] = fast.value + 1000 * fast.calls;
}
