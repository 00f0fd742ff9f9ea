// Class and function templates, packs, generic and mutable lambdas, structured bindings.
// bind: Combine<int>=Weighted<int, 3>
#include <inlay/inlay.hpp>

#include <type_traits>

template <class T>
struct Combine {
  virtual ~Combine() = default;
  virtual T operator()(T a, T b) const = 0;
};

template <class T, int Weight>
struct Weighted : Combine<T> {
  T operator()(T a, T b) const override {
    if constexpr (std::is_integral_v<T>)
      return a * Weight + b;
    else
      return a.missing();
  }
};

template <class T, class... Rest>
T fold(const Combine<T>& op, T first, Rest... rest) {
  ((first = op(first, rest)), ...);
  return first;
}

struct Range {
  int low, high;
};

INLAY_ENTRY_POINT void probe(const Combine<int>& op, long long* out) {
  out[0] = fold(op, 1, 2, 3, 4);
  int seed = 5;
  auto next = [seed, &op](auto step) mutable { return seed = op(seed, static_cast<int>(step)); };
  seed = 1000;
  out[1] = next(1);
  auto copy = next;
  out[2] = next(2.5);
  out[3] = copy('a');
  auto [low, high] = Range{op(1, 1), op(2, 2)};
  out[4] = high - low + seed;
}
