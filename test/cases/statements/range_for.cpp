// Range-for over arrays, braces, a temporary, and a class with a sentinel and free begin and end.
// flat
#include <inlay/inlay.hpp>

#include <initializer_list>

struct Countdown {
  int from;
};
struct Stop {};
struct Cursor {
  int value;
  int operator*() const { return value; }
  Cursor& operator++() {
    --value;
    return *this;
  }
  bool operator!=(Stop) const { return value > 0; }
};
Cursor begin(const Countdown& c) { return {c.from}; }
Stop end(const Countdown&) { return {}; }

Countdown start(long long& calls) {
  ++calls;
  return {4};
}

INLAY_ENTRY_POINT void probe(long long* out) {
  int grid[2][3] = {{1, 2, 3}, {4, 5, 6}};
  for (auto& row : grid)
    for (int& cell : row) cell *= 2;
  for (int copy : grid[1]) out[0] += ++copy;
  for (int v : {3, grid[0][0], 4}) out[1] = out[1] * 10 + v;
  for (int v : start(out[2])) {
    if (v == 3) continue;
    out[3] = out[3] * 10 + v;
  }
  for (int i = 4; const double v : grid[1]) out[i++] = v / 4 * 10;
}
