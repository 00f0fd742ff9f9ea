// Algorithms that only read.
// flat
#include <inlay/inlay.hpp>

#include <algorithm>

INLAY_ENTRY_POINT void probe(long long* out) {
  const int v[] = {1, 3, 3, 6, 8, 11};
  const int* const end = v + 6;
  const auto even = [](int x) { return x % 2 == 0; };
  out[0] = std::find(v, end, 6) - v;
  out[1] = *std::find_if(v, end, even) + std::count(v, end, 3) * 100 + std::count_if(v, end, even) * 1000;
  out[2] = std::all_of(v, end, even) + 2 * std::any_of(v, end, even) + 4 * std::none_of(v, v + 3, even);
  out[3] = (std::lower_bound(v, end, 3) - v) * 10 + (std::upper_bound(v, end, 3) - v);
  out[4] = std::binary_search(v, end, 7) + 2 * std::is_sorted(v, end) + 4 * std::equal(v + 1, v + 2, v + 2);
  out[5] = *std::min_element(v, end, [](int a, int b) { return a % 4 < b % 4; });
  out[6] = std::max(v[0], v[3]) * 100 + std::clamp(v[5], 2, 9) * 10 + std::min({v[4], v[1], v[2]});
  out[7] = std::adjacent_find(v, end) - v;
}
