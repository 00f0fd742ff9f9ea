// Member initialisers run in declaration order; constructors delegate, inherit and return early.
// flat
#include <inlay/inlay.hpp>

struct Range {
  int low;
  int high = low + 10;
  int width = high - low;
  Range() : Range(1) { width += 100; }
  explicit Range(int low) : low(low) {}
  Range(int low, int high) : low(low), high(high) {
    if (low <= high) return;
    this->low = high;
    width = 0;
  }
};

struct Tagged : Range {
  using Range::Range;
  int tag = width + 1;
};

struct Holder {
  const int id;
  int& counter;
  Range ranges[2];
  Holder(int& counter) : id(++counter), counter(counter), ranges{Range(id), {id, 5}} { counter *= 2; }
};

int digest(const Range& r) { return r.low * 100000 + r.high * 1000 + r.width; }

INLAY_ENTRY_POINT void probe(long long* out) {
  out[0] = digest(Range());
  out[1] = digest({9, 2});
  out[2] = Tagged(3, 8).tag;
  int counter = 1;
  Holder holder(counter);
  holder.counter += 1;
  out[3] = digest(holder.ranges[0]) + digest(holder.ranges[1]) + counter;
  Range defaults[2];
  out[4] = digest(defaults[1]);
}
