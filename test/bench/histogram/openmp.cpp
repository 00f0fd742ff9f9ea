// The histogram as OpenMP's reduction over an array.
#include "histogram/flat.hpp"

namespace bench::histogram {
namespace {

void countKeys(const int* keys, std::size_t count, int* bins) {
#pragma omp parallel for reduction(+ : bins[ : kBins])
  for (std::size_t i = 0; i < count; ++i) bins[keys[i]] += 1;
}

Contender make(Device device) {
  const auto keys = std::make_shared<std::vector<int>>(keysFor(device));
  return counting([=](std::span<int> bins) { countKeys(keys->data(), keys->size(), bins.data()); });
}

const bool kAdded = addContender("histogram", "openmp", make);

}  // namespace
}  // namespace bench::histogram
