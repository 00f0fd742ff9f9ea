// How the price of a share moves, under the risk-neutral measure.
#pragma once

#include <array>
#include <cmath>
#include <numbers>
#include <random>

/// In [0, 1).
inline double uniformRandom() {
  static std::mt19937_64 generator(std::random_device{}());
  return std::uniform_real_distribution<double>()(generator);
}

/// By the Box-Muller transform.
inline double normalRandom() {
  const double radius = std::sqrt(-2 * std::log(1 - uniformRandom()));
  return radius * std::cos(2 * std::numbers::pi * uniformRandom());
}

/// The prices at the end of each month of one year.
using Path = std::array<double, 12>;

struct Market {
  double spot;
  double rate;  // for a year, compounded continuously
};

class PriceModel {
 public:
  virtual ~PriceModel() = default;

  Path randomPath(const Market& market) const {
    Path path;
    double price = market.spot;
    for (double& close : path) {
      price *= randomGrowth(market.rate, 1.0 / static_cast<double>(path.size()));
      close = price;
    }
    return path;
  }

 private:
  /// A factor whose mean is exp(rate * years).
  virtual double randomGrowth(double rate, double years) const = 0;
};

/// The model of Black and Scholes.
class GeometricBrownianMotion : public PriceModel {
 public:
  explicit GeometricBrownianMotion(double volatility) : volatility_(volatility) {}

 private:
  double randomGrowth(double rate, double years) const override {
    const double deviation = volatility_ * std::sqrt(years);
    return std::exp(rate * years - deviation * deviation / 2 + deviation * normalRandom());
  }

  double volatility_;
};

/// The model of Cox, Ross and Rubinstein: each step goes up or down by one factor.
class BinomialWalk : public PriceModel {
 public:
  explicit BinomialWalk(double volatility) : volatility_(volatility) {}

 private:
  double randomGrowth(double rate, double years) const override {
    const double up = std::exp(volatility_ * std::sqrt(years));
    const double down = 1 / up;
    return uniformRandom() < (std::exp(rate * years) - down) / (up - down) ? up : down;
  }

  double volatility_;
};
