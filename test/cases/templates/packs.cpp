// Packs expanded in calls, braces, bases and captures, and peeled off one at a time.
// flat
#include <inlay/inlay.hpp>

#include <cstddef>
#include <utility>

int digits() { return 0; }
template <class First, class... Rest>
int digits(First first, Rest... rest) {
  return static_cast<int>(first) + 10 * digits(rest...);
}

template <std::size_t... I>
int reversed(const int* v, std::index_sequence<I...>) {
  return digits(v[sizeof...(I) - 1 - I]...);
}

template <int N>
struct Field {
  int value = N;
};
template <int... N>
struct Record : Field<N>... {
  int digest() const { return digits(Field<N>::value...); }
};

template <class... T>
auto defer(T... v) {
  return [... held = v + 1] { return digits(held...); };
}

INLAY_ENTRY_POINT void probe(long long* out) {
  const int values[] = {1, 2, 3, 4};
  out[0] = digits(1, 2.5, '\3');
  out[1] = reversed(values, std::make_index_sequence<4>{});
  out[2] = Record<7, 8>().digest();
  out[3] = defer(1, 2, 3)();
}
