// Prints what inlay::specialize costs, in seconds: for 1,000 solids the first time in this process and again,
// and for the sculpture of the workload the first time, then a launch of that and one of its closed set.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <vector>

#include "solids/march.hpp"

namespace bench::solids {
namespace {

template <class Action>
double medianSeconds(int runs, const Action& action) {
  std::vector<double> times;
  for (int run = 0; run < runs; ++run) {
    const auto start = std::chrono::steady_clock::now();
    action();
    times.push_back(std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  }
  std::ranges::sort(times);
  return times[runs / 2];
}

void measure() {
  const View view = viewFor(inlay::deviceName() == "cpu" ? Device::Cpu : Device::Gpu);
  inlay::Buffer<float> depths(view.pixels());
  const SolidPtr small = sculpture(kLevels);
  const SolidPtr large = std::make_shared<Joined>(sculpture(7), sculpture(kLevels));
  const auto specialise = [](const SolidPtr& solid) {
    return [&] { static_cast<void>(inlay::specialize<march>(*solid)); };
  };
  const double first = medianSeconds(1, specialise(large));
  const double again = medianSeconds(9, specialise(large));
  const double ofSmall = medianSeconds(1, specialise(small));
  const auto kernel = inlay::specialize<march>(*small);
  const inlay::Resident<Solid> resident(*small);
  std::printf("%.9f %.9f %.9f %.9f %.9f\n", first, again, ofSmall,
              medianSeconds(9, [&] { kernel(view.size, depths); }),
              medianSeconds(5, [&] { inlay::launch<march>(resident, view.size, depths); }));
}

}  // namespace
}  // namespace bench::solids

int main() try { bench::solids::measure(); } catch (const std::exception& error) {
  std::fprintf(stderr, "inlay_bench_specialising: %s\n", error.what());
  return 1;
}
