// Tuples of values and references: get, tie, apply, concatenation and comparison.
#include <inlay/inlay.hpp>

#include <tuple>

struct Empty {};

std::tuple<int, double, char> record(int n) { return {n, n / 2.0, static_cast<char>('a' + n)}; }

INLAY_ENTRY_POINT void probe(long long* out) {
  auto t = record(3);
  std::get<0>(t) += 4;
  auto [count, half, letter] = t;
  out[0] = count + half * 10 + letter + std::get<double>(t);
  int x = 0;
  std::tie(x, std::ignore, letter) = record(5);
  out[1] = x * 1000 + letter;
  out[2] = std::apply([](auto... v) { return (v + ...); }, std::tuple_cat(t, std::make_tuple(100L)));
  out[3] = (t < record(7)) + 2 * (std::tie(x, count) == std::tuple(5, 7));
  std::tuple<Empty, int&> alias({}, x);
  std::get<1>(alias) = 9;
  out[4] = x;
}
