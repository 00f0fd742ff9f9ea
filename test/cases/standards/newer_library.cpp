// What only a later libstdc++ or compiler has. Each has a plain stand-in for the others.
// flags: -std=gnu++23
#include <inlay/inlay.hpp>

#include <bit>
#include <span>

template <class Iterator>
int digits(Iterator first, Iterator last) {
  int number = 0;
  for (; first != last; ++first) number = 10 * number + *first;
  return number;
}

int counts(unsigned __int128 bits) {
  return 1000000 * std::popcount(bits) + 1000 * std::countl_zero(bits) + std::countr_zero(bits);
}

INLAY_ENTRY_POINT void probe(long long* out) {
  int values[] = {1, 2, 3};
  const std::span<int> view = values;
#if __cpp_lib_ranges_as_const
  out[0] = digits(view.cbegin(), view.cend());
  out[1] = digits(view.crbegin(), view.crend());
  out[2] = view.crbegin()[2] + 10 * (view.cend() - view.cbegin());
#else
  out[1] = digits(view.rbegin(), view.rend());
#endif
  const unsigned __int128 one = 1;
  out[3] = counts(0);
  out[4] = counts(one << 100 | one << 70);
  out[5] = counts(one << 100 | one << 3);
  out[6] = counts(12);
}
