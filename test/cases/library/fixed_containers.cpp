// Containers of constant size need no heap, even in a loop or in a function that stays a call.
// config: heap_per_thread: 16
#include <inlay/inlay.hpp>

#include <algorithm>
#include <memory>
#include <numeric>
#include <vector>

struct Point {
  int x, y;
};

void fill(std::vector<int>& row, int first) { std::iota(row.begin(), row.end(), first); }

int depthOf(int level) {
  std::vector<int> row(3, level), other = {level, 2 * level};
  return level == 0 ? 0 : depthOf(level - 1) + row.back() + other[1];
}

INLAY_ENTRY_POINT void probe(long long* out) {
  for (int round = 0; round < 50; ++round) {
    std::vector<int> row(40);
    out[0] += row[round % 40];
    fill(row, round);
    std::reverse(row.begin(), row.end());
    const auto points = std::make_unique<Point[]>(20);
    points[round % 20].y = row.at(3);
    out[1] += points[7].y + points[7].x + static_cast<long long>(row.size());
  }
  out[2] = depthOf(4);
}
