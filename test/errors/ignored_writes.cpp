// A call that is left out must not be one that writes its caller's data.
// config: ignore: [profiler, Finally, std::cin, std::cerr, history, Stats, show, print, peek, tally, shout, fill, order, poke, unseen, Depth, Timer, Later, Label, Slot, stash, collect, scan, sscanf]
#include <inlay/inlay.hpp>

#include <algorithm>
#include <cstdarg>
#include <cstdio>
#include <ctime>
#include <functional>
#include <iostream>
#include <numeric>
#include <span>
#include <string>
#include <vector>

struct Profiler {
  long calls = 0;
  template <class Work, class... Arguments>
  void timed(Work work, Arguments&&... arguments) { ++calls, work(arguments...); }
  void note(const char*, ...) { ++calls; }
  void run(const std::function<void()>& work) { work(); }
} profiler;
struct Finally {
  std::function<void()> last;
  Finally(std::function<void()> work) : last(work) {}
  ~Finally() { last(); }
};
struct Stats { int count; };
struct Grid {
  int* cells;
  int size;
  int first() { return *cells; }
  void reset() { size = 0; }
};
std::vector<int> history;

template <class... T>
void show(T&&... values) { (std::cerr << ... << std::forward<T>(values)); }
void print(std::vector<int>& v, int* p, int n) {
  for (int& x : v) std::cerr << x << v[0] << std::accumulate(v.begin(), v.end(), 0);
  std::vector<int> sorted = v;
  std::sort(sorted.begin(), sorted.end());
  while (n-- > 0) std::cerr << *p++;
}
void peek(Grid& grid, Grid copy) { copy.size = grid.first(); }
void tally(Stats& stats) { ++stats.count; }
void shout(std::string text) { text[0] = 'A', text += "!"; }
struct Label { const char* text; std::string more; };
struct Timer {
  double& total;
  const char* name;
  Timer(double& total, const char* name) : total(total), name(name) {}
  ~Timer() { total += std::clock(); }
};

void fill(std::span<int> all) { for (int& x : all) x = 1; }
void order(std::vector<int>& v) { std::sort(v.begin(), v.end()); }
void poke(const Grid& grid) { int* p; p = grid.cells; *p = 1; }
void unseen(double* out);
struct Depth {
  int& level;
  explicit Depth(int& level) : level(level) {}
  ~Depth() { --level; }
};
struct Later {
  std::function<void()> work;
  ~Later() { work(); }
};
struct Slot { int* place; };
void stash(int* p) { Grid grid; grid.cells = p; *grid.cells = 1; }
void collect(int* p) { std::vector<int*> all; all.push_back(p); *all[0] = 1; }
void scan(int count, ...) { va_list list; va_start(list, count); *va_arg(list, int*) = 1; va_end(list); }
void bump(int& x) { ++x; }

INLAY_ENTRY_POINT void reads(std::vector<int>& v, Grid& grid, Stats& stats, int x, double& seconds) {
  const Timer timer(seconds, "reads");
  show(x, v[0], "text");
  print(v, grid.cells, x);
  peek(grid, grid);
  tally(stats);
  profiler.note("%p", &x);
  const char* name = "reads";
  const Label label{name, name};
  shout("hello");
  history.emplace_back(x);
  profiler.timed([&] { std::cerr << v[0] + x; });
  profiler.timed([x]() mutable { ++x; });
  profiler.run([&] { std::cerr << x; });
}

INLAY_ENTRY_POINT void writes(std::vector<int>& v, Grid& grid, int x, double y) {
  profiler.timed([&] { v[0] = 42; });  // error: leaves out this use of 'Profiler::timed
  const auto work = [p = grid.cells] { *p = 1; };
  profiler.timed(work);                 // error: may write through this argument
  profiler.timed(bump, x);              // error: may write through this argument
  profiler.run([&] { grid.reset(); });  // error: may write through this argument
  const Finally end([&] { ++x; });      // error: may write through this argument
  std::cin >> x;                        // error: may write through this argument
  fill(v);                              // error: may write through this argument
  order(v);                             // error: may write through this argument
  poke(grid);                           // error: may write through this argument
  const Depth depth(x);                 // error: may write through this argument
  const Later later{[&] { ++x; }};      // error: leaves out this use of 'Later'
  const Slot slot{&x};                  // error: may write through this argument
  stash(&x);                            // error: may write through this argument
  collect(&x);                          // error: may write through this argument
  scan(1, &x);                          // error: may write through this argument
  sscanf("1", "%d", &x);                // error: may write through this argument
  unseen(&y);                           // error: may write through this argument
}
