// map and reduce take a lambda at the call, with no annotation. Each call becomes a kernel of its own.
#include <inlay/runtime.hpp>

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <list>
#include <numeric>
#include <vector>

struct Curve {
  virtual ~Curve() = default;
  virtual float at(float x) const = 0;
};

struct Gamma : Curve {
  explicit Gamma(float exponent) : exponent(exponent) {}
  float at(float x) const override { return std::pow(x, exponent); }
  float exponent;
};

struct Interval {
  float low;
  float high;
};

// A lambda in a template gets a kernel for each instance.
template <class T>
void scale(std::vector<T>& values, T factor) {
  inlay::map(values, [=](T x) { return factor * x; });
}

// The captured object is copied in at each launch; its class is bound in inlay.yaml.
void applyCurve(const Curve& curve, std::vector<float>& values) {
  inlay::map(values, [&](float x) { return curve.at(x); });
}

// A Buffer keeps the intervals on the device between the two calls.
Interval extentOf(const std::vector<float>& values) {
  inlay::Buffer<Interval> points(values.size());
  inlay::map(values, points, [](float x) { return Interval{x, x}; });
  return inlay::reduce(points, Interval{INFINITY, -INFINITY}, [](Interval a, Interval b) {
    return Interval{std::fmin(a.low, b.low), std::fmax(a.high, b.high)};
  });
}

bool check(const char* what, double got, double expected) {
  const bool agrees = std::abs(got - expected) <= 1e-5 * std::abs(expected);
  std::printf("%-28s %10g  %s\n", what, got, agrees ? "ok" : "WRONG");
  return agrees;
}

int main() {
  std::printf("On %s\n", inlay::deviceName().c_str());
  std::vector<float> values(1000);
  std::iota(values.begin(), values.end(), 1.0f);

  scale(values, 4.0f);
  bool ok = check("sum of 4, 8, ... 4000", inlay::reduce(values, 0.0f, std::plus<>()), 2'002'000);

  applyCurve(Gamma(0.5f), values);
  const Interval extent = extentOf(values);
  ok &= check("least square root", extent.low, 2);
  ok &= check("greatest square root", extent.high, std::sqrt(4000.0));

  // Any sized range will do, and a lambda may capture a vector.
  const std::vector<float> prices = {0.5f, 2.0f, 8.0f};
  const std::list<int> basket = {2, 0, 1, 2};
  std::vector<float> bill(basket.size());
  inlay::map(basket, bill, [&](int item) { return prices[item]; });
  ok &= check("price of a basket", std::accumulate(bill.begin(), bill.end(), 0.0), 18.5);
  return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
