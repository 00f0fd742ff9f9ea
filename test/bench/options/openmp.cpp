// The pricing as a hand-flattened OpenMP loop.
#include <vector>

#include "harness/host.hpp"
#include "options/flat.hpp"

namespace bench::options {
namespace {

Moments simulate(Settings settings, const Contract* contracts, int count, int paths) {
  double sum = 0;
  double squares = 0;
#pragma omp parallel for simd firstprivate(settings) reduction(+ : sum, squares)
  for (int path = 0; path < paths; ++path) {
    const double paid = paidOn(path, settings, contracts, count);
    sum += paid;
    squares += paid * paid;
  }
  return {sum, squares};
}

Contender make(Device device) {
  const int paths = device == Device::Gpu ? kGpuPaths : kCpuPaths;
  const std::vector<Contract> contracts(std::begin(kPortfolio), std::end(kPortfolio));
  return onHost(2, [=, settings = Settings()](std::span<float> out) {
    writeEstimate(simulate(settings, contracts.data(), static_cast<int>(contracts.size()), paths), paths,
                  out);
  });
}

const bool kAdded = addContender("options", "openmp", make);

}  // namespace
}  // namespace bench::options
