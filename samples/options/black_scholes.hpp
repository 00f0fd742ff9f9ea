// The exact prices of European options that expire in one year.
#pragma once

#include <cmath>
#include <numbers>

#include "models.hpp"

class BlackScholes {
 public:
  BlackScholes(const Market& market, double volatility) : market_(market), volatility_(volatility) {}

  double digitalCall(double strike) const { return discount() * normalBelow(d2(strike)); }

  double call(double strike) const {
    return market_.spot * normalBelow(d2(strike) + volatility_) - strike * digitalCall(strike);
  }

  double put(double strike) const { return call(strike) - market_.spot + strike * discount(); }

 private:
  static double normalBelow(double x) { return std::erfc(-x / std::numbers::sqrt2) / 2; }

  double discount() const { return std::exp(-market_.rate); }

  double d2(double strike) const {
    return (std::log(market_.spot / strike) + market_.rate) / volatility_ - volatility_ / 2;
  }

  Market market_;
  double volatility_;
};
