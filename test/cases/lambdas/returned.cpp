// Closures that outlive the call that made them, and closures of closures.
// flat
#include <inlay/inlay.hpp>

auto adder(int n) {
  const int doubled = n * 2;
  return [doubled](int x) { return x + doubled; };
}

auto accumulateInto(long long& total) {
  return [&total](int x) { total += x; };
}

template <class F, class G>
auto compose(F f, G g) {
  return [=](auto x) { return f(g(x)); };
}

INLAY_ENTRY_POINT void probe(long long* out) {
  const auto addTwo = adder(1), addTen = adder(5);
  out[0] = addTwo(addTen(100));
  out[1] = compose(addTen, compose([](int x) { return x * x; }, addTwo))(3);
  auto sink = accumulateInto(out[2]);
  sink(4);
  sink(5);
  auto curried = [](int a) { return [a](int b) { return [a, b](int c) { return a * 100 + b * 10 + c; }; }; };
  out[3] = curried(1)(2)(3);
}
