// What contracts pay at the end of the year.
#pragma once

#include <algorithm>
#include <memory>
#include <numeric>
#include <utility>
#include <vector>

#include "models.hpp"

class Payoff {
 public:
  virtual ~Payoff() = default;
  virtual double on(const Path& path) const = 0;
};

class StruckPayoff : public Payoff {
 public:
  explicit StruckPayoff(double strike) : strike_(strike) {}

 protected:
  double strike() const { return strike_; }

 private:
  double strike_;
};

class EuropeanCall : public StruckPayoff {
 public:
  using StruckPayoff::StruckPayoff;
  double on(const Path& path) const override { return std::max(path.back() - strike(), 0.0); }
};

class EuropeanPut : public StruckPayoff {
 public:
  using StruckPayoff::StruckPayoff;
  double on(const Path& path) const override { return std::max(strike() - path.back(), 0.0); }
};

/// Pays 1 if the share ends above the strike.
class DigitalCall : public StruckPayoff {
 public:
  using StruckPayoff::StruckPayoff;
  double on(const Path& path) const override { return path.back() > strike() ? 1 : 0; }
};

/// A call on the average price.
class AsianCall : public StruckPayoff {
 public:
  using StruckPayoff::StruckPayoff;

  double on(const Path& path) const override {
    const double average = std::accumulate(path.begin(), path.end(), 0.0) / static_cast<double>(path.size());
    return std::max(average - strike(), 0.0);
  }
};

/// Buys at the lowest price, in hindsight.
class LookbackCall : public Payoff {
 public:
  double on(const Path& path) const override { return path.back() - *std::ranges::min_element(path); }
};

/// Any other contract, which lapses if a month ends at or above the barrier.
class UpAndOut : public Payoff {
 public:
  UpAndOut(double barrier, std::shared_ptr<const Payoff> contract)
      : barrier_(barrier), contract_(std::move(contract)) {}

  double on(const Path& path) const override {
    for (const double price : path) {
      if (price >= barrier_) return 0;
    }
    return contract_->on(path);
  }

 private:
  double barrier_;
  std::shared_ptr<const Payoff> contract_;
};

/// Contracts that are held together: a spread, a straddle, or a whole portfolio.
class Strategy : public Payoff {
 public:
  struct Leg {
    double quantity;  // negative if sold
    std::shared_ptr<const Payoff> contract;
  };

  explicit Strategy(std::vector<Leg> legs) : legs_(std::move(legs)) {}

  double on(const Path& path) const override {
    double total = 0;
    for (const Leg& leg : legs_) total += leg.quantity * leg.contract->on(path);
    return total;
  }

 private:
  std::vector<Leg> legs_;
};
