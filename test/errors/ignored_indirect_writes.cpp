// A call that is left out must not write its caller's data by a detour either.
// config: ignore: [timed, tell, show, record, touch, again, clamp, Probe, hook, unseen, Simulation::measure, Simulation::clock, std::ostream, FILE]
#include <inlay/inlay.hpp>

#include <cstdio>
#include <functional>
#include <iostream>
#include <tuple>
#include <vector>

template <class Work>
void timed(Work work) { work(); }
template <class Work>
struct Wrapped {
  Work work;
  void operator()() const { timed(work); }
};
struct Source {
  virtual void advance() const = 0;
  virtual int peek() const = 0;
};
struct Counter : Source {
  mutable int state = 0;
  void advance() const override { ++state; }
  int peek() const override { return state; }
};
void tell(const Source& source) { source.advance(); }
void show(const Source& source) { std::cerr << source.peek(); }
std::vector<std::vector<int>> history;
void record(std::vector<int>&& row) { history.push_back(std::move(row)); }
void touch(std::vector<int*> places) { *places[0] = 1; }

template <class Work>
void again(Work& work) { work(); }
template <class Place>
void clamp(Place place) { *place() = 1; }
struct Probe { int* place; const int* seen; };
void (*hook)(int&, const char*);
void unseen(const Source& source);
void unseen(const std::vector<int>& row);

struct Simulation {
  void measure(void (Simulation::*work)()) { (this->*work)(); }
  int steps = 0;
  void step() { ++steps; }
  void step(int count) { steps += count; }
  void once() { ++steps; }
  template <class Work>
  void clock(Work work) { work(this); }
  INLAY_ENTRY_POINT void run() {
    clock(std::mem_fn(&Simulation::once));       // error: may write through this argument
    measure(&Simulation::once);                  // error: may write through this argument
    timed(std::bind(&Simulation::once, this));   // error: may write through this argument
    timed([&](auto... count) { step(count...); });  // error: may write through this argument
  }
};

INLAY_ENTRY_POINT int reads(int x) {
  Counter counter;
  show(counter);
  record({x});
  const std::vector<int> row = {x};
  unseen(row);
  Probe probe;
  probe.seen = &x;
  timed([&] { return &row[0]; });
  std::cerr << [&] { return ++x; }();
  std::fprintf(stderr, "%p %%n", static_cast<void*>(&x));
  return x;
}

INLAY_ENTRY_POINT void writes(std::vector<int>& v, int x) {
  const auto scale = [&](int i) { v[i] *= 5; };
  const auto bump = [&] { ++x; };
  const Wrapped<decltype(bump)> wrapped{bump};
  auto [first, second] = std::tuple(1, 2);
  Counter counter;
  std::vector<int> row = {x};
  const std::vector<int*> places = {&x};
  timed([&] { scale(0); });             // error: may write through this argument
  timed([scale] { scale(0); });         // error: may write through this argument
  timed(wrapped);                       // error: may write through this argument
  timed([&] { ++first; });              // error: may write through this argument
  timed([&] { counter.advance(); });    // error: may write through this argument
  tell(counter);                        // error: may write through this argument
  record(std::move(row));               // error: may write through this argument
  auto next = [x]() mutable { return ++x; };
  again(next);                          // error: may write through this argument
  clamp([&] { return &v[0]; });         // error: may write through this argument
  Probe probe;
  probe.place = &x;                     // error: leaves out this use of 'Probe::place'
  if (hook) hook(x, "x");               // error: leaves out this use of 'hook'
  unseen(counter);                      // error: may write through this argument
  touch(places);                        // error: may write through this argument
  std::fprintf(stderr, "abc%n\n", &x);  // error: may write through this argument
}
