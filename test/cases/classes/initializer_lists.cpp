// Braces pick the list constructor, and the list's array lives as long as the list.
// flat
#include <inlay/inlay.hpp>

#include <initializer_list>

struct Stats {
  int count = 0, sum = 0;
  Stats(int count, int each) : count(count), sum(count * each) {}
  Stats(std::initializer_list<int> values) {
    for (int v : values) {
      ++count;
      sum += v;
    }
  }
};

int nested(std::initializer_list<std::initializer_list<int>> rows) {
  int digest = 0;
  for (auto row : rows) digest = digest * 100 + Stats(row).sum;
  return digest;
}

INLAY_ENTRY_POINT void probe(long long* out) {
  int n = 3;
  out[0] = Stats(n, 5).sum * 100 + Stats{n, 5}.sum;
  const std::initializer_list<int> kept = {n++, n++, n++};
  out[1] = nested({{1, 2}, {}, {n}});
  out[2] = kept.size() * 10 + kept.begin()[2];
}
