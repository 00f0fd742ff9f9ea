// Structured bindings through get<I>, each called once and in order.
// flat
#include <inlay/inlay.hpp>

#include <cstddef>
#include <utility>

struct Source {
  long long* log;
  int stored;
  template <std::size_t I>
  decltype(auto) get() {
    *log = *log * 10 + I + 1;
    if constexpr (I == 0)
      return (stored);
    else
      return stored * 2;
  }
};

template <>
struct std::tuple_size<Source> : std::integral_constant<std::size_t, 2> {};
template <std::size_t I>
struct std::tuple_element<I, Source> {
  using type = int;
};

INLAY_ENTRY_POINT void probe(long long* out) {
  Source source{out, 4};
  auto& [alias, doubled] = source;
  alias += 1;
  out[1] = source.stored * 100 + doubled + doubled;
}
