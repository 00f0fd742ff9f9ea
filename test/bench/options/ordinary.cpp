// The options sample's own classes, with ordinary virtual calls under OpenMP.
#include <cmath>
#include <numbers>

#include "harness/host.hpp"
#include "harness/thread_stream.hpp"
#include "options/flat.hpp"
#include "options/objects.hpp"

namespace bench::options {
namespace {

/// GeometricBrownianMotion with a stream for each path: threads cannot share the sample's generator.
class ParallelBrownianMotion : public PriceModel {
 public:
  explicit ParallelBrownianMotion(double volatility) : volatility_(volatility) {}

 private:
  double randomGrowth(double rate, double years) const override {
    const double radius = std::sqrt(-2 * std::log(1 - threadStream.uniformDouble()));
    return growth(rate, volatility_, years,
                  radius * std::cos(2 * std::numbers::pi * threadStream.uniformDouble()));
  }

  double volatility_;
};

Moments simulate(const PriceModel& model, const Market& market, const Payoff& payoff, std::uint64_t seed) {
  double sum = 0;
  double squares = 0;
#pragma omp parallel for reduction(+ : sum, squares)
  for (int path = 0; path < kCpuPaths; ++path) {
    threadStream = RandomStream(seed, path);
    const double paid = payoff.on(model.randomPath(market));
    sum += paid;
    squares += paid * paid;
  }
  return {sum, squares};
}

Contender make(Device) {
  return onHost(2, [s = Settings(), portfolio = makePortfolio()](std::span<float> out) {
    const ParallelBrownianMotion model(s.volatility);
    writeEstimate(simulate(model, {s.spot, s.rate}, portfolio, s.seed), kCpuPaths, out);
  });
}

const bool kAdded = addContender("options", "ordinary", make);

}  // namespace
}  // namespace bench::options
