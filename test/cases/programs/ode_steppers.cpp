// Runge-Kutta steppers through CRTP and expression templates, over nested dual numbers.
// flags: -std=c++23
#include <array>
#include <cmath>
#include <complex>
#include <functional>
#include <inlay/inlay.hpp>
#include <tuple>
#include <utility>

template <class T>
struct Dual {
  T v{}, d{};
  constexpr Dual() = default;
  constexpr Dual(double x) : v(x) {}
  constexpr Dual(T v, T d) : v(v), d(d) {}
  friend constexpr Dual operator+(Dual a, Dual b) { return {a.v + b.v, a.d + b.d}; }
  friend constexpr Dual operator*(const Dual& a, const Dual& b) { return {a.v * b.v, a.v * b.d + a.d * b.v}; }
  Dual& operator*=(const Dual& b) { return *this = {v * b.v, v * b.d + d * b.v}; }
  friend Dual sin(Dual a) {
    using std::sin, std::cos;
    return {sin(a.v), cos(a.v) * a.d};
  }
  friend Dual cos(Dual a) {
    using std::sin, std::cos;
    return {cos(a.v), -1. * sin(a.v) * a.d};
  }
};

template <class E>
struct Expr {
  decltype(auto) operator[](int i) const { return static_cast<const E&>(*this).at(i); }
};

template <class Op, class... A>
struct Node : Expr<Node<Op, A...>> {
  [[no_unique_address]] Op op;
  std::tuple<const A&...> args;
  Node(Op op, const A&... a) : op(op), args(a...) {}
  auto at(int i) const {
    return std::apply([&, this](auto&... a) { return op(a[i]...); }, args);
  }
};

template <class T, int N>
struct State : Expr<State<T, N>> {
  std::array<T, N> x;
  const T& at(int i) const { return x[i]; }
  State(T a, T b) : x{a, b} {}
  template <class E>
  State(const Expr<E>& e)
      : x([&]<int... I>(std::integer_sequence<int, I...>) {
          return std::array<T, N>{e[I]...};
        }(std::make_integer_sequence<int, N>{})) {}
};

template <class A, class B>
auto operator+(const Expr<A>& a, const Expr<B>& b) {
  return Node(std::plus{}, a, b);
}

template <class A>
auto operator*(double s, const Expr<A>& a) {
  return Node([s](auto x) { return s * x; }, a);
}

template <class D>
struct Stepper {
  template <class S>
  S run(auto f, S y, int n) {
    while (n--) y = static_cast<D*>(this)->step(f, y, 0.125);
    return y;
  }
};

struct Euler : Stepper<Euler> {
  template <class S>
  static S step(auto f, const S& y, double h) {
    return y + h * f(y);
  }
};

struct Rk4 : Stepper<Rk4> {
  int calls = 0;
  template <class S>
  S step(auto f, const S& y, double h) {
    auto g = [&](const S& s) { return ++calls, f(s); };
    S a = g(y), b = g(y + h / 2 * a), c = g(y + h / 2 * b), d = g(y + h * c);
    return y + h / 6 * (a + 2 * b + 2 * c + d);
  }
};

struct Pendulum {
  template <class S>
  S operator()(const S& y) const {
    using std::sin;
    return {y[1], -9.81 * sin(y[0])};
  }
};

struct Grid {
  int c[3][3]{};
  int& operator[](int i, int j) { return c[i][j]; }
};

long long fix(double x) { return std::llround(x * 1e8); }

INLAY_ENTRY_POINT void probe(long long* out) {
  Rk4 rk;
  out[0] = fix(rk.run(Pendulum{}, State<double, 2>(1, 0), 8)[0]);
  using D = Dual<double>;
  out[1] = fix(Euler{}.run(Pendulum{}, State<D, 2>({1, 1}, 0), 8)[1].d);
  out[2] = fix(rk.run(Pendulum{}, State<Dual<D>, 2>({{1, 1}, {1, 0}}, 0), 4)[0].d.d);
  out[3] = fix(rk.run(Pendulum{}, State<std::complex<double>, 2>({1, 0.1}, 0), 4)[0].imag());
  out[4] = rk.calls;
  D x(3, 1);
  x *= x;
  out[5] = x.d;
  Grid g;
  g[1, 2] = 5;
  out[6] = g[1, 2];
  out[7] = [](auto f) {
    return f(f, 9);
  }([n = 3](auto self, int k) -> int { return k < 2 ? n : self(self, k - 1) + self(self, k - 2); });
}
