// The options sample's classes, with CUDA's own virtual calls.
#include "options/kernel.cuh"

namespace bench::options {
namespace {

using Path = double[kMonths];

struct PriceModel {
  __device__ virtual double randomGrowth(double rate, double years, std::uint64_t seed, int path,
                                         int month) const = 0;
};

struct GeometricBrownianMotion : PriceModel {
  __device__ explicit GeometricBrownianMotion(double volatility) : volatility(volatility) {}
  __device__ double randomGrowth(double rate, double years, std::uint64_t seed, int path,
                                 int month) const override {
    return growth(rate, volatility, years, normal(seed, path, month));
  }
  double volatility;
};

struct Payoff {
  __device__ virtual double on(const Path& path) const = 0;
};

struct StruckPayoff : Payoff {
  __device__ explicit StruckPayoff(double strike) : strike(strike) {}
  double strike;
};

struct EuropeanCall : StruckPayoff {
  using StruckPayoff::StruckPayoff;
  __device__ double on(const Path& path) const override { return positive(path[kMonths - 1] - strike); }
};

struct EuropeanPut : StruckPayoff {
  using StruckPayoff::StruckPayoff;
  __device__ double on(const Path& path) const override { return positive(strike - path[kMonths - 1]); }
};

struct DigitalCall : StruckPayoff {
  using StruckPayoff::StruckPayoff;
  __device__ double on(const Path& path) const override { return path[kMonths - 1] > strike ? 1 : 0; }
};

struct AsianCall : StruckPayoff {
  using StruckPayoff::StruckPayoff;
  __device__ double on(const Path& path) const override {
    double sum = 0;
    for (const double price : path) sum += price;
    return positive(sum / kMonths - strike);
  }
};

struct LookbackCall : Payoff {
  __device__ double on(const Path& path) const override {
    double lowest = path[0];
    for (const double price : path) lowest = price < lowest ? price : lowest;
    return path[kMonths - 1] - lowest;
  }
};

struct UpAndOut : Payoff {
  __device__ UpAndOut(double barrier, const Payoff* contract) : barrier(barrier), contract(contract) {}
  __device__ double on(const Path& path) const override {
    for (const double price : path) {
      if (price >= barrier) return 0;
    }
    return contract->on(path);
  }
  double barrier;
  const Payoff* contract;
};

struct Leg {
  double quantity;
  const Payoff* contract;
};

struct Strategy : Payoff {
  template <int length>
  __device__ explicit Strategy(const Leg (&given)[length]) : legs(new Leg[length]), count(length) {
    for (int i = 0; i < count; ++i) legs[i] = given[i];
  }
  __device__ double on(const Path& path) const override {
    double paid = 0;
    for (int i = 0; i < count; ++i) paid += legs[i].quantity * legs[i].contract->on(path);
    return paid;
  }
  Leg* legs;
  int count;
};

__global__ void buildModel(const PriceModel** model, double volatility) {
  *model = new GeometricBrownianMotion(volatility);
}

__global__ void buildPortfolio(const Payoff** portfolio) {
  const Payoff* call = new EuropeanCall(100);
  const Leg pair[] = {{1, call}, {-1, new EuropeanCall(120)}};
  const Payoff* spread = new Strategy(pair);
  const Leg all[] = {{10, call},
                     {25, new EuropeanPut(90)},
                     {-40, new DigitalCall(110)},
                     {15, spread},
                     {-20, new AsianCall(100)},
                     {5, new LookbackCall},
                     {30, new UpAndOut(140, spread)}};
  *portfolio = new Strategy(all);
}

struct VirtualPricer {
  __device__ double operator()(int number) const {
    Path path;
    double price = settings.spot;
    for (int month = 0; month < kMonths; ++month) {
      price *= model->randomGrowth(settings.rate, 1.0 / kMonths, settings.seed, number, month);
      path[month] = price;
    }
    return payoff->on(path);
  }

  Settings settings;
  const PriceModel* model;
  const Payoff* payoff;
};

Contender make(GridSize size) {
  growStackTo(2048);
  const Settings s;
  return priceOnGpu(size, VirtualPricer{s, buildOnGpu(buildModel, s.volatility), buildOnGpu(buildPortfolio)});
}

[[maybe_unused]] const bool kAdded = addWithBothGrids("options", "virtual", make);

}  // namespace
}  // namespace bench::options
