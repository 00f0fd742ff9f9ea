// Structured bindings alias their object, whether that is the original or a hidden copy.
// flat
#include <inlay/inlay.hpp>

struct Point {
  int x, y;
};
struct Flags {
  unsigned low : 2, high : 4;
};

Point divide(int a, int b) {
  if (b == 0) return {0, 0};
  return {a / b, a % b};
}

INLAY_ENTRY_POINT void probe(long long* out) {
  Point p{1, 2};
  auto& [rx, ry] = p;
  auto [cx, cy] = p;
  rx += 10;
  cy += 20;
  p.y += 100;
  out[0] = p.x * 1000 + ry;
  out[1] = cx * 1000 + cy;
  const auto& [quotient, remainder] = divide(17, 5);
  out[2] = quotient * 10 + remainder;
  int cells[2] = {5, 6};
  auto [first, second] = cells;
  cells[0] = 0;
  out[3] = first * 10 + second + cells[0];
  Point points[2] = {{1, 2}, {3, 4}};
  for (auto& [x, y] : points) x *= y;
  out[4] = points[1].x;
  Flags flags{1, 9};
  auto& [low, high] = flags;
  low += 6;
  out[5] = flags.low * 100 + high;
}
