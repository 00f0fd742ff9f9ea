// Boost.odeint's adaptive steppers, on arrays and on vectors.
// parallel
#include <boost/numeric/odeint.hpp>
#include <inlay/runtime.hpp>

#include <array>
#include <cmath>
#include <vector>

namespace ode = boost::numeric::odeint;

struct Oscillator {
  double damping;
  template <class State>
  void operator()(const State& x, State& rate, double /*time*/) const {
    rate[0] = x[1];
    rate[1] = -x[0] - damping * x[1];
  }
};

using Array = std::array<double, 2>;
using Vector = std::vector<double>;

INLAY_ENTRY_POINT void solve(std::vector<double>& out) {
  inlay::parallel_for(out.size() / 5, [&](std::size_t i) {
    const Oscillator system{0.01 * i};
    Array a = {1, 0}, c = a, d = a;
    Vector b = {1, 0}, e = b;
    out[5 * i] = ode::integrate_adaptive(ode::make_controlled<ode::runge_kutta_cash_karp54<Array>>(1e-8, 1e-8), system, a, 0.0, 5.0, 0.1) + a[0];
    ode::integrate_adaptive(ode::make_controlled(1e-8, 1e-8, ode::runge_kutta_dopri5<Vector>()), system, b, 0.0, 5.0, 0.1);
    double sum = 0;
    ode::integrate_const(ode::make_dense_output(1e-8, 1e-8, ode::runge_kutta_dopri5<Array>()), system, c, 0.0, 5.0, 0.5,
                         [&](const Array& x, double) { sum += x[0]; });
    ode::integrate_adaptive(ode::bulirsch_stoer<Array>(), system, d, 0.0, 5.0, 0.1);
    ode::integrate(system, e, 0.0, 5.0, 0.1);
    out[5 * i + 1] = b[0];
    out[5 * i + 2] = sum;
    out[5 * i + 3] = d[0];
    out[5 * i + 4] = e[0];
  });
}

int main() {
  std::vector<double> a(100), b = a;
  solve(a);
  inlay::launch<solve>(b);
  for (std::size_t i = 0; i < a.size(); ++i) {
    if (!(std::abs(a[i] - b[i]) < 1e-7)) return 1;
  }
}
