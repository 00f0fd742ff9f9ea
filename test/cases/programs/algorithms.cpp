// The sorting, searching, heap, set and numeric algorithms on arrays.
#include <algorithm>
#include <array>
#include <functional>
#include <inlay/inlay.hpp>
#include <iterator>
#include <numeric>
#include <tuple>

struct Item {
  int key;
  short tag;
  auto operator<=>(const Item&) const = default;
  int weight() const { return key % 7; }
};

template <class R>
long long digest(const R& r) {
  unsigned long long h = 0;
  for (auto x : r) h = h * 31 + x;
  return h;
}

INLAY_ENTRY_POINT void probe(long long* out) {
  std::array<int, 40> a;
  unsigned s = 7;
  std::generate(a.begin(), a.end(), [s]() mutable { return (s = s * 1664525 + 1013904223) >> 25; });
  auto b = a;
  std::sort(b.begin(), b.end(), std::greater<>{});
  *out++ = digest(b);
  b = a;
  std::nth_element(b.begin(), b.begin() + 11, b.end());
  *out++ = digest(b);
  std::partial_sort(b.rbegin(), b.rbegin() + 9, b.rend());
  *out++ = digest(b);
  *out++ = std::rotate(b.begin(), b.begin() + 13, b.end()) - b.begin() + digest(b);
  std::make_heap(b.begin(), b.end());
  std::pop_heap(b.begin(), b.end());
  std::push_heap(b.begin(), b.end());
  std::sort_heap(b.begin(), b.end());
  auto [lo, hi] = std::equal_range(b.begin(), b.end(), b[9]);
  *out++ = (lo - b.begin()) * 100 + (hi - lo);
  auto end = std::unique(b.begin(), b.end());
  *out++ = end - b.begin();
  int c[80] = {}, odd[20];
  std::iota(std::begin(odd), std::end(odd), 30);
  *out++ = std::set_symmetric_difference(b.begin(), end, odd, odd + 20, c) - c + digest(c);
  std::merge(b.begin(), end, odd, odd + 20, c);
  *out++ = digest(c);
  std::inclusive_scan(a.begin(), a.end(), c);
  std::adjacent_difference(c, c + 40, c + 40);
  *out++ = digest(c);
  *out++ = std::transform_reduce(a.begin(), a.end(), b.begin(), 0LL) +
           std::reduce(a.begin(), a.end(), 0, std::bit_xor{});
  *out++ = std::gcd(a[0] * 6, -84) + std::lcm(a[1], 12L) + std::midpoint(a[2], a[3]);
  char word[] = "abbcd";
  int n = 0;
  while (std::next_permutation(word, word + 5)) n += word[1] == 'b';
  *out++ = n;
  Item items[20];
  std::transform(a.begin(), a.begin() + 20, items, [t = short(0)](int k) mutable { return Item{k, t++}; });
  std::ranges::sort(items, std::ranges::greater{}, &Item::key);
  *out++ = items[3].tag;
  *out++ = std::ranges::max(items, {}, &Item::weight).tag;
  std::sort(items, items + 20);
  *out++ = std::ranges::lower_bound(items, 60, {}, &Item::key)->tag;
  *out++ = std::count_if(items, items + 20, std::not_fn(std::mem_fn(&Item::weight)));
  *out++ =
      std::partition(a.begin(), a.end(), std::bind(std::less<int>(), std::placeholders::_1, 50)) - a.begin();
  std::shift_right(a.begin(), a.end(), 3);
  std::reverse(a.begin() + 3, a.end());
  *out++ = digest(a);
  *out++ = std::search(a.begin(), a.end(), a.begin() + 7, a.begin() + 10) - a.begin();
  *out++ = std::is_permutation(a.begin(), a.end(), b.begin()) + 2 * (a < b) + 4 * (a == b) +
           8 * std::lexicographical_compare(word, word + 3, word + 1, word + 5);
  auto [mn, mx] = std::minmax({a[4], a[9], a[20]});
  *out++ = mn * 1000 + mx;
  std::fill_n(word, 2, 'z');
  std::copy_backward(word, word + 3, word + 4);
  *out++ = std::find(word, word + 5, 'b') - word + digest(word);
  *out++ = std::remove_if(a.begin(), a.end(), std::bind_front(std::greater{}, 20)) - a.begin();
  std::swap(a, b);
  *out++ = digest(a);
}
