// std::array: access, copies, comparison, nesting and bindings.
// flat
#include <inlay/inlay.hpp>

#include <array>

std::array<int, 3> rotated(std::array<int, 3> a) { return {a[1], a.back(), a.front()}; }

INLAY_ENTRY_POINT void probe(long long* out) {
  std::array<int, 3> a{1, 2, 3};
  auto b = rotated(a);
  out[0] = b.at(0) * 100 + std::get<1>(b) * 10 + b.data()[2];
  out[1] = (a == b) + 2 * (a < b) + 4 * (a == rotated(rotated(b)));
  a.swap(b);
  b.fill(7);
  std::array<std::array<int, 3>, 2> grid{a, b};
  for (const auto& row : grid) {
    for (auto it = row.rbegin(); it != row.rend(); ++it) out[2] = out[2] * 10 + *it;
  }
  auto& [x, y, z] = a;
  y = x + z;
  out[3] = a[1] + a.size() + std::to_array({4, 5})[1] + std::array<int, 0>{}.empty();
}
