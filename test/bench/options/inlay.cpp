// The pricing with the options sample's classes.
#include <inlay/runtime.hpp>

#include <memory>

#include "harness/host.hpp"
#include "options/flat.hpp"
#include "options/models.hpp"
#include "options/objects.hpp"

namespace bench::options {

INLAY_ENTRY_POINT Moments simulate(const PriceModel& model, const Market& market, const Payoff& payoff,
                                   int paths) {
  return inlay::parallel_reduce(
      paths, Moments(),
      [&](int) {
        const double paid = payoff.on(model.randomPath(market));
        return Moments{paid, paid * paid};
      },
      [](Moments a, Moments b) { return Moments{a.sum + b.sum, a.squares + b.squares}; });
}

namespace {

Contender make(Device device) {
  const Settings s;
  const int paths = device == Device::Gpu ? kGpuPaths : kCpuPaths;
  const auto portfolio = std::make_shared<Strategy>(makePortfolio());
  // The baselines keep their contracts on the device too.
  const inlay::Resident<Payoff> resident(*portfolio);
  return onHost(2, [s, paths, portfolio, resident](std::span<float> out) {
    inlay::seed_random_stream(s.seed);
    const GeometricBrownianMotion model(s.volatility);
    writeEstimate(inlay::launch<simulate>(model, Market{s.spot, s.rate}, resident, paths), paths, out);
  });
}

Contender makeSpecialised(Device device) {
  const Settings s;
  const int paths = device == Device::Gpu ? kGpuPaths : kCpuPaths;
  const auto kernel = inlay::specialize<simulate>(GeometricBrownianMotion(s.volatility),
                                                  Market{s.spot, s.rate}, makePortfolio());
  return onHost(2, [=](std::span<float> out) {
    inlay::seed_random_stream(s.seed);
    writeEstimate(kernel(paths), paths, out);
  });
}

const bool kAdded = addWorkload("options", {.relative = 1e-6f}) && addContender("options", "inlay", make) &&
                    addContender("options", "specialised", makeSpecialised);

}  // namespace
}  // namespace bench::options
