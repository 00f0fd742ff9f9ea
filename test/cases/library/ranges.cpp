// Range algorithms with projections, and lazy views.
#include <inlay/inlay.hpp>

#include <algorithm>
#include <array>
#include <ranges>

struct Item {
  int key, weight;
};

INLAY_ENTRY_POINT void probe(long long* out) {
  const std::array<Item, 3> items{{{1, 30}, {2, 50}, {3, 10}}};
  out[0] = std::ranges::max_element(items, {}, &Item::weight)->key;
  out[1] = std::ranges::count_if(items, [](const Item& item) { return item.weight > 20; });
  for (int v : std::views::iota(1, 9) | std::views::filter([](int x) { return x % 3 != 0; }) |
                   std::views::transform([](int x) { return x * x; }))
    out[2] += v;
}
