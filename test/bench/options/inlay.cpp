// The pricing with the options sample's classes.
#include <inlay/runtime.hpp>

#include <memory>
#include <vector>

#include "harness/host.hpp"
#include "options/flat.hpp"
#include "options/models.hpp"
#include "options/payoffs.hpp"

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

Strategy makePortfolio() {
  using std::make_shared;
  const auto call = make_shared<EuropeanCall>(100);
  const auto spread =
      make_shared<Strategy>(std::vector<Strategy::Leg>{{1, call}, {-1, make_shared<EuropeanCall>(120)}});
  return Strategy({{10, call},
                   {25, make_shared<EuropeanPut>(90)},
                   {-40, make_shared<DigitalCall>(110)},
                   {15, spread},
                   {-20, make_shared<AsianCall>(100)},
                   {5, make_shared<LookbackCall>()},
                   {30, make_shared<UpAndOut>(140, spread)}});
}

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

const bool kAdded = addWorkload("options", {.relative = 1e-6f}) && addContender("options", "inlay", make);

}  // namespace
}  // namespace bench::options
