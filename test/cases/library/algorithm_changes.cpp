// Algorithms that write, several of which libstdc++ turns into memmove or memset.
#include <inlay/inlay.hpp>

#include <algorithm>

long long digits(const int* first, const int* last) {
  long long result = 0;
  std::for_each(first, last, [&](int v) { result = result * 10 + v; });
  return result;
}

INLAY_ENTRY_POINT void probe(long long* out) {
  int v[6];
  std::generate(v, v + 6, [n = 0]() mutable { return ++n; });
  std::reverse(v, v + 4);
  std::rotate(v, v + 2, v + 6);
  out[0] = digits(v, v + 6);
  std::copy(v + 1, v + 4, v);
  std::copy_backward(v, v + 4, v + 5);
  out[1] = digits(v, v + 6);
  std::transform(v, v + 6, v, [](int x) { return x / 2 + 1; });
  out[2] = digits(v, std::unique(v, v + 6));
  std::fill_n(v, 2, 9);
  out[3] = digits(v, std::remove(v, v + 4, 9));
  char text[4];
  std::fill(text, text + 4, 'x');
  out[4] = text[3];
}
