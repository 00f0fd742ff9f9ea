// std::span of dynamic and fixed extent, its views and its iterators.
// flat
#include <inlay/inlay.hpp>

#include <array>
#include <span>

int digits(std::span<const int> values) {
  int result = 0;
  for (int v : values) result = result * 10 + v;
  return result;
}

INLAY_ENTRY_POINT void probe(long long* out) {
  int cells[] = {1, 2, 3, 4, 5};
  std::array<int, 2> pair{8, 9};
  std::span<int> all = cells;
  all.back() = all.front() + all[1] * 3;
  out[0] = digits(all.first(2)) * 100 + digits(all.last(2));
  out[1] = digits(all.subspan(1, 3)) + digits(all.subspan(5)) + digits(pair);
  const std::span<int, 3> fixed = all.subspan<2, 3>();
  out[2] = fixed.size_bytes() + digits(fixed) + *fixed.rbegin();
  all = all.subspan(1);
  out[3] = (all.end() - all.begin()) * 10 + (all.data() - cells);
  out[4] = std::span<int>().empty() + digits({cells + 1, cells + 3});
}
