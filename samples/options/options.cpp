// Prices a portfolio of options by Monte Carlo. The model is bound to one class, and the payoffs are a closed
// set.
//
//   options [PATHS]
#include <inlay/runtime.hpp>

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <optional>
#include <vector>

#include "black_scholes.hpp"
#include "models.hpp"
#include "payoffs.hpp"

struct Moments {
  double sum = 0;
  double squares = 0;
};

struct Estimate {
  double price;
  double standardError;
};

INLAY_ENTRY_POINT Estimate estimate(const PriceModel& model, const Market& market, const Payoff& payoff,
                                    long paths) {
  const Moments moments = inlay::parallel_reduce(
      paths, Moments(),
      [&](long) {
        const double paid = payoff.on(model.randomPath(market));
        return Moments{paid, paid * paid};
      },
      [](Moments a, Moments b) { return Moments{a.sum + b.sum, a.squares + b.squares}; });

  const auto count = static_cast<double>(paths);
  const double mean = moments.sum / count;
  const double variance = (moments.squares - count * mean * mean) / (count - 1);
  const double discount = std::exp(-market.rate);
  return {discount * mean, discount * std::sqrt(variance / count)};
}

namespace {

constexpr Market kMarket = {100, 0.03};
constexpr double kVolatility = 0.25;

struct Position {
  const char* name;
  double quantity;
  std::shared_ptr<const Payoff> payoff;
  std::optional<double> exactPrice = {};
};

std::vector<Position> makePositions() {
  using std::make_shared;
  const BlackScholes exact(kMarket, kVolatility);
  const auto call = make_shared<EuropeanCall>(100);
  const auto spread =
      make_shared<Strategy>(std::vector<Strategy::Leg>{{1, call}, {-1, make_shared<EuropeanCall>(120)}});
  return {
      {"call at 100", 10, call, exact.call(100)},
      {"put at 90", 25, make_shared<EuropeanPut>(90), exact.put(90)},
      {"digital call at 110", -40, make_shared<DigitalCall>(110), exact.digitalCall(110)},
      {"call spread, 100 to 120", 15, spread, exact.call(100) - exact.call(120)},
      {"Asian call at 100", -20, make_shared<AsianCall>(100)},
      {"lookback call", 5, make_shared<LookbackCall>()},
      {"the spread, out at 140", 30, make_shared<UpAndOut>(140, spread)},
  };
}

Estimate quote(const char* name, const Payoff& payoff, long paths) {
  // Every contract meets the same paths, so that their prices add up to the portfolio's.
  inlay::seed_random_stream(1);
  const Estimate result =
      inlay::launch<estimate>(GeometricBrownianMotion(kVolatility), kMarket, payoff, paths);
  std::printf("%-24s %9.4f %9.4f", name, result.price, result.standardError);
  return result;
}

}  // namespace

int main(int argc, char** argv) {
  char* end = nullptr;
  const long paths = argc > 1 ? std::strtol(argv[1], &end, 10) : 100'000;
  if (argc > 2 || paths < 2 || (end && *end != '\0')) {
    std::fputs("usage: options [PATHS (at least 2)]\n", stderr);
    return 2;
  }

  std::printf("%ld paths on %s\n", paths, inlay::deviceName().c_str());
  std::printf("%-24s %9s %9s %14s\n", "", "price", "error", "Black-Scholes");
  bool isRight = true;
  double sumOfParts = 0;
  std::vector<Strategy::Leg> legs;
  for (const Position& position : makePositions()) {
    const Estimate result = quote(position.name, *position.payoff, paths);
    if (position.exactPrice) {
      const double errors = std::abs(result.price - *position.exactPrice) / result.standardError;
      std::printf(" %14.4f  (%.1f standard errors away)", *position.exactPrice, errors);
      isRight = isRight && errors <= 3;
    }
    std::printf("\n");
    sumOfParts += position.quantity * result.price;
    legs.push_back({position.quantity, position.payoff});
  }

  const Estimate whole = quote("portfolio", Strategy(legs), paths);
  std::printf("\n%-24s %9.4f\n", "sum of its positions", sumOfParts);
  return isRight && std::abs(whole.price - sumOfParts) < 1e-6 ? EXIT_SUCCESS : EXIT_FAILURE;
}
