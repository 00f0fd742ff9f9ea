// A Monte Carlo library as such libraries are written. Nothing in it knows of inlay.
#pragma once

#include <algorithm>
#include <atomic>
#include <cmath>
#include <cstdint>
#include <memory>
#include <numbers>
#include <numeric>
#include <sstream>
#include <stdexcept>
#include <vector>

// NOLINTBEGIN(bugprone-macro-parentheses): the message is a chain of <<
#define REQUIRE(test, message)             \
  do {                                     \
    if (!(test)) {                         \
      std::ostringstream text;             \
      text << message;                     \
      throw std::domain_error(text.str()); \
    }                                      \
  } while (false)
// NOLINTEND(bugprone-macro-parentheses)

inline std::atomic<long> pathsPriced;

class Generator {
 public:
  virtual ~Generator() = default;
  /// One of the same kind whose numbers are its own.
  [[nodiscard]] virtual std::unique_ptr<Generator> clone(std::uint64_t stream) const = 0;
  virtual double uniform() = 0;

  double normal() {
    const double radius = std::sqrt(-2 * std::log(uniform()));
    return radius * std::cos(2 * std::numbers::pi * uniform());
  }
};

class Lehmer : public Generator {
 public:
  explicit Lehmer(std::uint64_t seed) : state_(seed | 1) {}

  [[nodiscard]] std::unique_ptr<Generator> clone(std::uint64_t stream) const override {
    const std::uint64_t mixed = (state_ + stream) * 0x9e3779b97f4a7c15;
    return std::make_unique<Lehmer>(mixed ^ mixed >> 29);
  }
  double uniform() override {
    state_ *= 0xd1342543de82ef95;
    return (static_cast<double>(state_ >> 12) + 0.5) * 0x1p-52;
  }

 private:
  std::uint64_t state_;
};

using Path = std::vector<double>;

class Payoff {
 public:
  virtual ~Payoff() = default;
  [[nodiscard]] virtual double of(const Path& path) const = 0;
};

class Asian : public Payoff {
 public:
  explicit Asian(double strike) : strike_(strike) {}
  [[nodiscard]] double of(const Path& path) const override {
    const double mean = std::accumulate(path.begin(), path.end(), 0.0) / static_cast<double>(path.size());
    return std::max(mean - strike_, 0.0);
  }

 private:
  double strike_;
};

class Barrier : public Payoff {
 public:
  Barrier(double strike, double ceiling) : strike_(strike), ceiling_(ceiling) {}
  [[nodiscard]] double of(const Path& path) const override {
    for (const double price : path) {
      if (price >= ceiling_) return 0;
    }
    return std::max(path.back() - strike_, 0.0);
  }

 private:
  double strike_, ceiling_;
};

struct Market {
  double spot, rate, volatility, years;

  [[nodiscard]] Path simulate(int dates, Generator& generator) const {
    REQUIRE(dates > 0, "a path needs a date, but has " << dates);
    REQUIRE(volatility >= 0, "the volatility " << volatility << " is negative");
    const double step = years / dates;
    const double drift = (rate - volatility * volatility / 2) * step;
    Path path(dates);
    double price = spot;
    for (double& atDate : path)
      atDate = price *= std::exp(drift + volatility * std::sqrt(step) * generator.normal());
    return path;
  }
};

inline double priceOnePath(const Market& market, const Payoff& payoff, int dates, const Generator& prototype,
                           std::uint64_t number) {
  ++pathsPriced;
  const std::unique_ptr<Generator> generator = prototype.clone(number);
  return std::exp(-market.rate * market.years) * payoff.of(market.simulate(dates, *generator));
}
