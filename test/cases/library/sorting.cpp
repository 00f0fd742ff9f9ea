// Sorting, selection, heaps and permutations, which recurse inside the library.
#include <inlay/inlay.hpp>

#include <algorithm>
#include <array>
#include <functional>

INLAY_ENTRY_POINT void probe(long long* out) {
  std::array<int, 20> v;
  for (int i = 0; i < 20; ++i) v[i] = (i * 17 + 5) % 23;
  auto median = v, heap = v;
  std::sort(v.begin(), v.end(), std::greater<>());
  std::copy(v.begin(), v.end(), out);
  std::nth_element(median.begin(), median.begin() + 10, median.end());
  out[20] = median[10];
  std::make_heap(heap.begin(), heap.end());
  std::pop_heap(heap.begin(), heap.end());
  out[21] = heap.front();
  int order[] = {1, 2, 3, 4};
  while (std::next_permutation(order, order + 4)) ++out[22];
}
