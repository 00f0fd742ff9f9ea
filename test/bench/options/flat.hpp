// The options sample's portfolio, priced by Monte Carlo. By hand it is a flat list of contracts, and a path
// is the four numbers that they need.
#pragma once

#include <cmath>
#include <cstdint>
#include <numbers>
#include <span>

#include "harness/flat.hpp"
#include "harness/philox.hpp"

namespace bench::options {

constexpr int kGpuPaths = 1 << 22;
constexpr int kCpuPaths = 1 << 18;
constexpr int kMonths = 12;

struct Settings {
  double spot = 100;
  double rate = 0.03;
  double volatility = 0.25;
  std::uint64_t seed = kSeed;
};

enum class Kind { Call, Put, Digital, Asian, Lookback };

struct Contract {
  double quantity;
  Kind kind;
  double strike = 0;
  double barrier = INFINITY;
};

constexpr Contract kPortfolio[] = {
    {10, Kind::Call, 100}, {25, Kind::Put, 90},        {-40, Kind::Digital, 110},
    {15, Kind::Call, 100}, {-15, Kind::Call, 120},     {-20, Kind::Asian, 100},
    {5, Kind::Lookback},   {30, Kind::Call, 100, 140}, {-30, Kind::Call, 120, 140},
};

BENCH_FLAT double normal(std::uint64_t seed, int path, int month) {
  const RandomWords words = philox(seed, path, month);
  return std::sqrt(-2 * std::log(1 - uniform(words.a, words.b))) *
         std::cos(2 * std::numbers::pi * uniform(words.c, words.d));
}

BENCH_FLAT double growth(double rate, double volatility, double years, double normal) {
  const double deviation = volatility * std::sqrt(years);
  return std::exp(rate * years - deviation * deviation / 2 + deviation * normal);
}

BENCH_FLAT double positive(double x) { return x < 0 ? 0 : x; }

BENCH_FLAT double paidOn(int path, const Settings& s, const Contract* contracts, int count) {
  double price = s.spot;
  double sum = 0;
  double lowest = INFINITY;
  double highest = 0;
  for (int month = 0; month < kMonths; ++month) {
    price *= growth(s.rate, s.volatility, 1.0 / kMonths, normal(s.seed, path, month));
    sum += price;
    lowest = price < lowest ? price : lowest;
    highest = price > highest ? price : highest;
  }

  double paid = 0;
  for (int i = 0; i < count; ++i) {
    const Contract& contract = contracts[i];
    if (highest >= contract.barrier) continue;
    double each = 0;
    switch (contract.kind) {
      case Kind::Call: each = positive(price - contract.strike); break;
      case Kind::Put: each = positive(contract.strike - price); break;
      case Kind::Digital: each = price > contract.strike ? 1 : 0; break;
      case Kind::Asian: each = positive(sum / kMonths - contract.strike); break;
      case Kind::Lookback: each = price - lowest; break;
    }
    paid += contract.quantity * each;
  }
  return paid;
}

struct Moments {
  double sum = 0;
  double squares = 0;
};

/// The price and its standard error.
inline void writeEstimate(Moments moments, int paths, std::span<float> out) {
  const double mean = moments.sum / paths;
  const double variance = (moments.squares - paths * mean * mean) / (paths - 1);
  const double discount = std::exp(-Settings().rate);
  out[0] = static_cast<float>(discount * mean);
  out[1] = static_cast<float>(discount * std::sqrt(variance / paths));
}

}  // namespace bench::options
