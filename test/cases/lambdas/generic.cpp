// Generic and templated lambdas instantiated several times, and a set of overloads.
// flat
#include <inlay/inlay.hpp>

template <class... F>
struct Overloaded : F... {
  using F::operator()...;
};
template <class... F>
Overloaded(F...) -> Overloaded<F...>;

INLAY_ENTRY_POINT void probe(long long* out) {
  int calls = 0;
  auto half = [&calls](auto x) {
    ++calls;
    return x / 2;
  };
  out[0] = half(5) * 10;
  out[1] = half(5.0) * 10;
  auto count = []<class T, int N>(const T(&)[N]) { return N * sizeof(T); };
  const short shorts[3] = {};
  out[2] = count(shorts) + count("four");
  const Overloaded pick{[](int) { return 1; }, [&](double) { return calls * 10; }, [](auto) { return 300; }};
  out[3] = pick(1) + pick(1.0) + pick('c');
}
