// Forwarding references and decltype(auto) keep the value category.
// flat
#include <inlay/inlay.hpp>

#include <utility>

int category(int&) { return 1; }
int category(const int&) { return 2; }
int category(int&&) { return 3; }

template <class T>
int relay(T&& value) {
  return category(std::forward<T>(value)) * 10 + category(value);
}

template <class F, class... Args>
decltype(auto) call(F&& f, Args&&... args) {
  return std::forward<F>(f)(std::forward<Args>(args)...);
}

INLAY_ENTRY_POINT void probe(long long* out) {
  int x = 1;
  out[0] = relay(x);
  out[1] = relay(std::as_const(x));
  out[2] = relay(5);
  call([](int& a, int b) -> int& { return a += b; }, x, 4) *= 3;
  out[3] = x;
}
