// Runs a library that clones its generator, allocates a path and checks its arguments with a streamed
// message.
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <inlay/runtime.hpp>

#include "library.hpp"

double priceAll(const Market& market, const Payoff& payoff, int dates, const Generator& generator,
                int paths) {
  const auto price = [&](int number) { return priceOnePath(market, payoff, dates, generator, number); };
  return inlay::parallel_reduce(paths, 0.0, price, std::plus<>()) / paths;
}

bool launchAgrees(const char* name, const Payoff& payoff) {
  const Market market{.spot = 100, .rate = 0.03, .volatility = 0.2, .years = 1};
  const double ordinary = priceAll(market, payoff, 52, Lehmer(7), 20'000);
  const double launched = inlay::launch<priceAll>(market, payoff, 52, Lehmer(7), 20'000);
  std::printf("%-7s  ordinary call %.6f  launch %.6f\n", name, ordinary, launched);
  return std::abs(launched - ordinary) < 1e-9;
}

bool launchObjects() {
  try {
    inlay::launch<priceAll>(Market{.spot = 100, .rate = 0, .volatility = -1, .years = 1}, Asian(100), 52,
                            Lehmer(7), 10);
  } catch (const inlay::Error& error) {
    std::printf("With a bad market: %s\n", error.what());
    return true;
  }
  return false;
}

int main() {
  std::printf("Prices on %s\n", inlay::deviceName().c_str());
  const bool asian = launchAgrees("Asian", Asian(100));
  const bool barrier = launchAgrees("Barrier", Barrier(100, 130));
  return asian && barrier && launchObjects() ? EXIT_SUCCESS : EXIT_FAILURE;
}
