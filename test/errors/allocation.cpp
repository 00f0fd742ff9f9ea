// Memory that would outlive its iteration, and allocations that the device cannot follow.
#include <inlay/inlay.hpp>

#include <functional>
#include <memory>
#include <span>
#include <vector>

INLAY_ENTRY_POINT void kept(std::span<int> out) {
  int* rows[4] = {};
  inlay::parallel_for(4, [&](int i) { rows[i] = new int(i); });  // error: what this allocates ends with its iteration, but 'rows'
  out[0] = *rows[1];
}

struct Late {
  int* log;
  ~Late() { *log = *new int(1); }  // error: a destructor cannot allocate
};

INLAY_ENTRY_POINT void late(std::span<int> out) { const Late late{out.data()}; }

INLAY_ENTRY_POINT int deleter(int x) {
  const std::shared_ptr<int> kept(&x, [](int*) {});  // error: is not supported on the device
  return *kept;
}

struct Numbered {
  int number = 0;
  Numbered() = default;
  Numbered(const Numbered& other) : number(other.number + 1) {}
  int operator()() const { return number; }
};

INLAY_ENTRY_POINT int countsCopies() {
  const std::function<int()> first = Numbered();  // error: this target has a copy constructor
  const std::function<int()> second = first;
  return second() - first();
}

INLAY_ENTRY_POINT int square(int count) {
  int cells[count][count];  // error: has no fixed size
  return 0;
}

INLAY_ENTRY_POINT long twoCounters(long start) {
  const std::function<long()> one = [start]() mutable { return ++start; };  // error: a call may change this target
  const std::function<long()> other = one;
  return one() + other();
}

struct Interval {
  const float *begin, *end;
};
// unplaced note: Interval::begin: TODO  # the number of elements, perhaps end - begin
INLAY_ENTRY_POINT float lastOf(const Interval& interval) {
  return interval.end[-1];  // error: is indexed
}

INLAY_ENTRY_POINT int nestedCounters(char start) {
  std::function<char()> inner = [start]() mutable { return ++start; };  // error: a call may change this target
  const std::function<short()> outer = [held = std::move(inner)] { return held(); };
  const std::function<short()> other = outer;
  return outer() + other();
}
