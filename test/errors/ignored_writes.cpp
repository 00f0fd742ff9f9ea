// A call that is left out must not be one that writes its caller's data.
// config: ignore: [profiler, Finally, std::cin, std::cerr, history, Stats, show, print, peek, tally, shout, fill, order, poke, unseen]
#include <inlay/inlay.hpp>

#include <algorithm>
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
void show(T&&... values) { (std::cerr << ... << values); }
void print(std::vector<int>& v, int* p, int n) {
  for (int& x : v) std::cerr << x << v[0] << std::accumulate(v.begin(), v.end(), 0);
  std::vector<int> sorted = v;
  std::sort(sorted.begin(), sorted.end());
  while (n-- > 0) std::cerr << *p++;
}
void peek(Grid& grid, Grid copy) { copy.size = grid.first(); }
void tally(Stats& stats) { ++stats.count; }
void shout(std::string text) { text[0] = 'A', text += "!"; }

void fill(std::span<int> all) { for (int& x : all) x = 1; }
void order(std::vector<int>& v) { std::sort(v.begin(), v.end()); }
void poke(const Grid& grid) { int* p; p = grid.cells; *p = 1; }
void unseen(double* out);
void bump(int& x) { ++x; }

INLAY_ENTRY_POINT void reads(std::vector<int>& v, Grid& grid, Stats& stats, int x) {
  show(x, v[0], "text");
  print(v, grid.cells, x);
  peek(grid, grid);
  tally(stats);
  shout("hello");
  history.emplace_back(x);
  profiler.timed([&] { std::cerr << v[0] + x; });
  profiler.timed([x]() mutable { ++x; });
  profiler.run([&] { std::cerr << x; });
}

INLAY_ENTRY_POINT void writes(std::vector<int>& v, Grid& grid, int x, double y) {
  profiler.timed([&] { v[0] = 42; });  // error: leaves out this call of 'Profiler::timed
  const auto work = [p = grid.cells] { *p = 1; };
  profiler.timed(work);                 // error: may write through this argument
  profiler.timed(bump, x);              // error: may write through this argument
  profiler.run([&] { grid.reset(); });  // error: may write through this argument
  const Finally end([&] { ++x; });      // error: may write through this argument
  std::cin >> x;                        // error: may write through this argument
  fill(v);                              // error: may write through this argument
  order(v);                             // error: may write through this argument
  poke(grid);                           // error: may write through this argument
  unseen(&y);                           // error: may write through this argument
}
