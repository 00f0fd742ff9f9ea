// Overloads chosen by concepts, requires-expressions, enable_if and if constexpr.
// flat
#include <inlay/inlay.hpp>

#include <concepts>
#include <type_traits>

template <class T>
concept HasSize = requires(T t) {
  { t.size() } -> std::convertible_to<int>;
};

struct Box {
  int size() const { return 7; }
};

int measure(std::integral auto x) { return static_cast<int>(x); }
int measure(std::signed_integral auto x) { return static_cast<int>(-x); }
int measure(const HasSize auto& x) { return x.size(); }

template <class T, std::enable_if_t<std::is_floating_point_v<T>, int> = 0>
int measure(T x) {
  return static_cast<int>(x * 10);
}

template <class T>
auto unwrap(T x) {
  if constexpr (requires { *x; })
    return unwrap(*x);
  else
    return x;
}

INLAY_ENTRY_POINT void probe(long long* out) {
  out[0] = measure(3u) * 100 + measure(3);
  out[1] = measure(Box{}) + measure(1.5);
  out[2] = HasSize<Box> * 2 + HasSize<int>;
  out[3] = unwrap(&out) + 1;
}
